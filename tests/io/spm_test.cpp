// These test Analyze images that SPM has placed.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <glm/matrix.hpp>

#include "io/open/volume_files.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

const Numbers turned{0, -3, 0, 5, 2, 0, 0, 6, 0, 0, 4, 7};
const Numbers as_stored{2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0};

struct AnalyzePair {
  ScratchFolder folder;

  explicit AnalyzePair(const std::string& originator = "") {
    folder.write("a.hdr",
                 Nifti{.storage = 0, .quatern = {}}.header().replace(253, originator.size(), originator));
    folder.write("a.img", packed<int16_t>(ramp(24)));
  }
  std::shared_ptr<const Volume> with_mat(std::string_view bytes, std::string_view name = "a.mat") const {
    folder.write(name, bytes);
    return open(folder / "a.img");
  }
};

std::string mat_file(const std::string& name) { return bytes_of(kept_file("files/spm/" + name + ".mat")); }

TEST_CASE("An Analyze image with a .mat file lies where its NIfTI twin does", "[io]") {
  const auto analyze = open(kept_file("faults/spm.hdr"));
  CHECK(placement_of(*analyze) == placement_of(*open(kept_file("faults/spm_twin.nii.gz"))));
  CHECK(analyze->is_lps);
  CHECK(analyze->warnings.empty());
  CHECK(std::ranges::count(files_of(*analyze), kept_file("faults/spm.mat")) > 0);
}

TEST_CASE("SPM's matrix is found in every kind of MATLAB file before 7.3", "[io]") {
  for (const char* const name : {"level_4", "level_5", "compressed_integers", "moving"}) {
    CAPTURE(name);
    const auto volume = AnalyzePair(packed<int16_t>({1, 1, 1})).with_mat(mat_file(name));
    CHECK(placement_of(*volume) == turned);
    CHECK(volume->warnings.size() == (name == std::string("moving") ? 1U : 0U));
  }
  CHECK(placement_of(*AnalyzePair().with_mat(gzipped(mat_file("level_4")), "a.mat.gz")) == turned);

  constexpr auto big = std::endian::big;
  const Numbers columns{0, -2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, -8, -4, 3, 1};
  const std::string name("mat\0", 4);
  CHECK(placement_of(*AnalyzePair().with_mat(packed<int32_t>({1000, 4, 4, 0, 4}, big) + name +
                                             packed<double>(columns, big))) == turned);
  // MATLAB itself stores whole doubles as narrow integers.
  const std::string level_5 = std::string(124, ' ') + packed<uint8_t>({1, 0, 'M', 'I'}) +
                              packed<int32_t>({14, 64, 6, 8, 6, 0, 5, 8, 4, 4, 0x30001}, big) + name +
                              packed<int32_t>({1, 16}, big) + packed<int8_t>(columns);
  CHECK(placement_of(*AnalyzePair().with_mat(level_5)) == turned);
}

TEST_CASE("A .mat file that cannot be used is named, and the image still opens", "[io]") {
  const std::string level_5 = mat_file("level_5");
  for (const auto& [bytes, cause] : std::vector<std::pair<std::string, std::string>>{
           {"1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n", "not a binary MATLAB file"},
           {std::string(level_5).replace(125, 1, "\2"), "version 7.3"},
           {level_5.substr(0, 128), "no 4 x 4 matrix"},
           {level_5.substr(0, 128) + std::string(4000, '\0'), "limit of 256 variables"},
           {std::string(5 << 20, 'a'), "limit of 4 MiB"},
           {mat_file("level_4").substr(0, 22) + std::string(128, '\0'), "degenerate"}}) {
    CAPTURE(cause);
    const auto volume = AnalyzePair().with_mat(bytes);
    CHECK(placement_of(*volume) == as_stored);
    CHECK_THAT(warnings_of(*volume), ContainsSubstring("'a.mat' is not used") && ContainsSubstring(cause));
  }
}

TEST_CASE("A .mat file that is cut short or mutated gives a warning or a sound placement", "[io]") {
  const AnalyzePair pair;
  // Each has one variable, since a file that is cut between two is still whole.
  for (const char* const name : {"level_4", "compressed_integers"}) {
    const std::string whole = mat_file(name);
    for (size_t place = 0; place < whole.size(); ++place) {
      CAPTURE(name, place);
      REQUIRE_THAT(warnings_of(*pair.with_mat(whole.substr(0, place))), ContainsSubstring("is not used"));
      for (const char byte : {'\0', '\x7f', '\xff'}) {
        const auto volume = pair.with_mat(std::string(whole).replace(place, 1, 1, byte));
        REQUIRE(std::isnormal(glm::determinant(volume->index_to_world)));
      }
    }
  }
}

TEST_CASE("With no .mat file, SPM's origin places an Analyze image", "[io]") {
  const auto volume = open(AnalyzePair(packed<int16_t>({3, 2, 2})).folder / "a.hdr");
  CHECK(placement_of(*volume) == Numbers{2, 0, 0, -4, 0, -3, 0, 3, 0, 0, 4, -4});
  CHECK(volume->is_lps);
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("right to left"));
  for (const char* const text : {"", "a hospital"}) {
    CAPTURE(text);
    CHECK(placement_of(*open(AnalyzePair(text).folder / "a.hdr")) == as_stored);
  }
}

}  // namespace
}  // namespace isolens::test
