// One ramp of 7x5x3 voxels in every format. Other projects' writers made files/, through make_files.py.
// A file's folder says what else it holds.
#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <glm/matrix.hpp>
#include <map>
#include <random>

#include "base/errors.h"
#include "tests/io/fixtures.h"
#include "volume/positions.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;

struct Kind {
  size_t frames = 1;
  /// Empty if it may be anything.
  std::vector<double> placement;
};

const std::map<std::string, Kind> kinds{
    {"plain", {1, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}}},
    {"spaced", {1, {2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0}}},
    {"placed", {1, {2, 0, 0, 5, 0, 3, 0, 6, 0, 0, 4, 7}}},
    {"turned", {1, {0, -3, 0, 5, 2, 0, 0, 6, 0, 0, 4, 7}}},
    {"stretched", {1, {10.5, 0, 0, 1, 0, -3, 0, 9, 0, 0, 1, 0}}},
    {"frames", {2, {}}},
    {"vectors", {2, {}}},
};

std::string kind_of(const fs::path& path) { return path.parent_path().filename().string(); }

/// The kept files, in a folder where they may be damaged.
struct Copies {
  ScratchFolder folder;
  std::vector<fs::path> inputs;

  Copies() {
    for (const char* const root : {"files", "text_files"})
      fs::copy(kept_file(root), folder.path(), fs::copy_options::recursive);
    for (const auto& [kind, expected] : kinds) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder / kind))
        inputs.push_back(entry.path());
    }
    std::ranges::sort(inputs);
  }

  /// The input itself, or a slice of it.
  static fs::path file_of(const fs::path& input) {
    return fs::is_directory(input)
               ? input / ("z10" + fs::directory_iterator(input)->path().extension().string())
               : input;
  }
  void overwrite(const fs::path& input, std::string_view bytes) const {
    folder.write(file_of(input).string(), bytes);
  }
};

std::shared_ptr<const Volume> open_all(const fs::path& input) {
  return kind_of(input) == "vectors" ? open(input, {{"component", "all"}}) : open(input);
}

bool is_near(const std::vector<double>& found, const std::vector<double>& expected) {
  return std::ranges::equal(
      found, expected, [](double a, double b) { return a == Catch::Approx(b).margin(1e-5).epsilon(1e-12); });
}

std::vector<double> expected_values(const fs::path& input) {
  const std::string name = input.filename().string();
  std::vector<double> values = ramp(105 * kinds.at(kind_of(input)).frames);
  if (name.find("u8") != std::string::npos) return values;
  for (double& value : values)
    value = name.find("u16") != std::string::npos ? 300 * value : 150 * value - 1000;
  return values;
}

void check_kept_volume(const fs::path& input) {
  const auto volume = open_all(input);
  CHECK(volume->dims == glm::ivec3(7, 5, 3));
  const std::vector<double> values = values_of(*volume);
  const std::vector<double> placement = placement_of(*volume);
  CAPTURE(values, placement);
  CHECK(is_near(values, expected_values(input)));
  const std::vector<double>& expected = kinds.at(kind_of(input)).placement;
  CHECK((expected.empty() || is_near(placement, expected)));
  CHECK((volume->stretch != nullptr) == (kind_of(input) == "stretched"));
  if (volume->stretch) {
    const glm::dvec3 position = world_position(*volume, {3, 1, 1});
    CHECK(is_near({position.x, position.y, position.z}, {8, 6, 0.5}));
  }
  CHECK(values_of(*open(volume->source, volume->read_options)) == values);
}

/// Each opening of HDF5 starts a program.
bool is_slow(const fs::path& input) { return bytes_of(Copies::file_of(input)).starts_with("\x89HDF"); }

TEST_CASE("The ramp is the same from every writer, plain or gzipped, whatever its name", "[io]") {
  const Copies copies;
  REQUIRE(copies.inputs.size() > 60);
  for (const fs::path& input : copies.inputs) {
    DYNAMIC_SECTION(kind_of(input) << "/" << input.filename().string()) {
      check_kept_volume(input);
      if (input.extension() != ".gz") copies.overwrite(input, gzipped(bytes_of(Copies::file_of(input))));
      const fs::path renamed = input.string() + " \xc3\xa9.odd";
      fs::rename(input, renamed);
      check_kept_volume(renamed);
    }
  }
}

TEST_CASE("The ramp is the same in every format through bzip2", "[io]") {
  const Copies copies;
  // This file is also the fuzzer's seed for bzip2.
  CHECK(values_of(*open(copies.folder / "packed/fortran.npy.bz2")) == expected_values("plain/fortran.npy"));
  for (const fs::path& input : copies.inputs) {
    CAPTURE(input);
    // Parallel compressors write several streams.
    const std::string whole = bytes_of(Copies::file_of(input));
    copies.overwrite(input, bzipped(whole.substr(0, 20)) + bzipped(whole.substr(20)));
    check_kept_volume(input);
  }
}

TEST_CASE("A file of any format that is cut short is refused, or has lost nothing", "[io]") {
  const Copies copies;
  for (const fs::path& input : copies.inputs) {
    const std::string whole = bytes_of(Copies::file_of(input));
    const std::vector<double> expected = values_of(*open_all(input));
    const size_t step = is_slow(input) ? whole.size() / 5 : 7;
    size_t refused = 0;
    for (size_t length = 0; length < whole.size(); length += step) {
      copies.overwrite(input, whole.substr(0, length));
      CAPTURE(input, length);
      try {
        const auto volume = open(input);
        // Text cannot tell a last number or a last array that is cut off from one that never was.
        if (warnings_of(*volume).find("cut short") != std::string::npos || input.extension() == ".vtk")
          continue;
        const std::vector<double> values = values_of(*open_all(input));
        if (input.filename() == "text.mha" && length + 6 > whole.size()) continue;
        REQUIRE(std::equal(values.begin(), values.end(), expected.begin()));
        REQUIRE((values.size() == expected.size() || input.filename() == "CHGCAR_spin"));
      } catch (const InputError&) {
        ++refused;
      }
    }
    copies.overwrite(input, whole);
    CAPTURE(input);
    CHECK(refused * step > whole.size() / 3);
  }
}

TEST_CASE("A mutated file of any format is refused or gives a sound volume", "[io]") {
  const Copies copies;
  constexpr std::string_view likely = "0129-. \n<\"=\xff\x7f\x01";
  std::mt19937 random(2);
  int opened = 0;
  int refused = 0;
  for (const fs::path& input : copies.inputs) {
    const std::string whole = bytes_of(Copies::file_of(input));
    const int trials = is_slow(input) ? 10 : 150;
    for (int trial = 0; trial < trials; ++trial) {
      std::string bytes = whole;
      for (int change = 0; change <= trial % 3; ++change) {
        const size_t place = random() % (trial % 5 < 2 ? std::min<size_t>(bytes.size(), 400) : bytes.size());
        bytes[place] = trial % 2 == 0 ? likely[random() % likely.size()] : static_cast<char>(random());
      }
      copies.overwrite(input, bytes);
      CAPTURE(input, trial);
      try {
        const auto volume = open(input);
        REQUIRE(values_of(*volume).size() >= 8);
        REQUIRE(std::isnormal(glm::determinant(volume->index_to_world)));
        REQUIRE(std::isfinite(volume->suggested_surfaces().at(0).level));
        ++opened;
      } catch (const InputError&) {
        ++refused;
      }
    }
    copies.overwrite(input, whole);
  }
  CHECK(opened > 1000);
  CHECK(refused > 1000);
}

TEST_CASE("Text gives the same volume however it was saved", "[io]") {
  const Copies copies;
  for (const char* const name :
       {"placed/angstroms.cube", "frames/orbitals.cube", "turned/grid.dx", "spaced/CHGCAR",
        "frames/CHGCAR_spin", "placed/text.mha", "placed/ascii.vti", "placed/ascii.vtk", "placed/pieces.pvti",
        "turned/ase.xsf", "frames/spins.xsf", "frames/bands.bxsf", "stretched/ascii.vtr",
        "stretched/cells.vtk"}) {
    const fs::path input = copies.folder / name;
    const std::string clean = bytes_of(input);
    std::string capitals = clean;
    std::ranges::transform(clean, capitals.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
    std::vector<std::string> variants{replaced(clean, "\n", "\r\n"), "\xef\xbb\xbf" + clean,
                                      replaced(clean, " ", "\t"), replaced(clean, "\n", "  \n\n"),
                                      clean.substr(0, clean.size() - 1)};
    if (input.extension() != ".pvti") variants.push_back(capitals);
    if (clean.find("E+0") != std::string::npos) {
      variants.insert(variants.end(), {replaced(clean, "E+0", "D+0"), replaced(clean, "E+0", "+00"),
                                       replaced(clean, ".", ",")});
    }
    for (const std::string& variant : variants) {
      CAPTURE(variant);
      copies.overwrite(input, variant);
      check_kept_volume(input);
    }
  }
}

TEST_CASE("Legacy VTK's metadata ends in the same place when blank lines were added", "[io]") {
  const std::string file =
      "# vtk DataFile Version 5.1\ntitle\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 2\nPOINT_DATA 8\n"
      "FIELD f 3\nnamed 3 1 int\n1 2 3\nMETADATA\nCOMPONENT_NAMES\nx\n\nz\nINFORMATION 1\n"
      "NAME RANGE LOCATION vtkDataArray\nDATA 2 0 0\n\nbare 1 1 int\n1\nMETADATA\n\n"
      "data 1 8 int\n0 1 2 3 4 5 6 7\n";
  for (const char* const line_end : {"\n", "\n\n", " \r\n\r\n\r\n"})
    CHECK(values_of(*open_bytes(replaced(file, "\n", line_end))) == ramp(8));
}

}  // namespace
}  // namespace isolens::test
