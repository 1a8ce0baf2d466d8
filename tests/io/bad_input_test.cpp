// What holds for every format.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <glm/matrix.hpp>
#include <random>

#include "base/errors.h"
#include "io/open/formats.h"
#include "io/open/open_volume.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

const std::string nrrd_header =
    "NRRD0005\ntype: short\ndimension: 3\nsizes: 4 3 2\nendian: little\nspace: RAS\n"
    "space directions: (2,0,0) (0,3,0) (0,0,4)\nspace origin: (5,6,7)\nspace units: \"mm\" \"mm\" \"mm\"\n";
const std::string sound_voxels = packed<int16_t>(ramp(24));
const std::string npy = npy_file("'<i2'", "(2, 3, 4)", sound_voxels);

/// Each holds the same voxels. The other formats are in kept_files_test.cpp.
std::vector<std::string> whole_files() {
  const Nifti nifti{.quatern = {0, 0, 0, 5, 6, 7}};
  return {nifti.file(),
          gzipped(nifti.file()),
          Nifti{.version = 2,
                .order = std::endian::big,
                .quatern = {},
                .srow = {2, 0, 0, 5, 0, 3, 0, 6, 0, 0, 4, 7}}
              .file(),
          nrrd_header + "encoding: raw\n\n" + sound_voxels,
          nrrd_header + "encoding: gzip\n\n" + gzipped(sound_voxels),
          npy,
          gzipped(npy),
          bzipped(npy),
          bzipped(gzipped(nifti.file())),
          zipped({{"scan.npy", npy}})};
}

TEST_CASE("One volume is the same in every format, whatever the file is called", "[io]") {
  for (const std::string& bytes : whole_files()) {
    const auto volume = open_bytes(bytes, "misnamed.tif");
    CHECK(volume->name == "misnamed.tif");
    CHECK(values_of(*volume) == ramp(24));
    if (volume->format.starts_with("NumPy")) continue;
    CHECK(placement_of(*volume) == std::vector<double>{-2, 0, 0, -5, 0, -3, 0, -6, 0, 0, 4, 7});
  }
}

TEST_CASE("A file cut short at any length is refused by name", "[io]") {
  const ScratchFolder folder;
  for (const std::string& bytes : whole_files()) {
    for (size_t length = 0; length < bytes.size(); ++length) {
      const std::string path = folder.write("cut", bytes.substr(0, length));
      CAPTURE(bytes.size(), length);
      REQUIRE_THAT(refusal(path), Catch::Matchers::StartsWith("cannot read " + path + ": "));
    }
  }
}

TEST_CASE("A mutated file is refused or gives a sound volume", "[io]") {
  const ScratchFolder folder;
  folder.write("part0", sound_voxels.substr(0, 24));
  folder.write("part1", sound_voxels.substr(24));
  std::vector<std::string> files = whole_files();
  files.push_back(nrrd_header + "encoding: raw\nbyte skip: -1\nline skip: 0\ndata file: part%01d 0 1 1 2\n");
  files.emplace_back(
      "NRRD0004\ntype: int\ndimension: 3\nsizes: 2 2 3\nspacings: 1 2 3\naxis mins: 0 0 0\n"
      "encoding: ascii\n\n1 2 3 4 5 6 7 8 9 10 11 12");
  constexpr std::string_view likely = "0129-. \n(),\"%\xff\x7f";
  std::mt19937 random(1);
  int opened = 0;
  int refused = 0;
  for (const std::string& original : files) {
    for (int trial = 0; trial < 600; ++trial) {
      std::string bytes = original;
      for (int change = 0; change <= trial % 3; ++change) {
        const size_t place = random() % bytes.size();
        bytes[place] = trial % 2 == 0 ? likely[random() % likely.size()] : static_cast<char>(random());
      }
      CAPTURE(original.size(), trial);
      try {
        const auto volume = open(folder.write("mutated", bytes));
        REQUIRE(values_of(*volume).size() >= 8);
        REQUIRE(std::isnormal(glm::determinant(volume->index_to_world)));
        REQUIRE(volume->statistics().min <= volume->statistics().max);
        REQUIRE(std::isfinite(volume->suggested_surfaces().at(0).level));
        ++opened;
      } catch (const InputError&) {
        ++refused;
      }
    }
  }
  CHECK(opened > 500);
  CHECK(refused > 500);
}

TEST_CASE("Damage to a compressed file never passes for data", "[io]") {
  const ScratchFolder folder;
  for (const std::string& original : {gzipped(npy), bzipped(npy), zipped({{"scan.npy", npy}})}) {
    for (size_t place = 0; place < original.size(); ++place) {
      std::string bytes = original;
      bytes[place] ^= 4;
      const std::string path = folder.write("damaged", bytes);
      CAPTURE(place);
      if (refusal(path) == "opened") REQUIRE(values_of(*open(path)) == ramp(24));
    }
  }
}

TEST_CASE("A long gzip stream is checked to its end, in one member or several", "[io]") {
  const std::string file = npy_file("'<i4'", "(50, 60, 70)", packed<int32_t>(ramp(210000)));
  const std::string members =
      gzipped(file.substr(0, 9)) + gzipped(file.substr(9, 400000)) + gzipped(file.substr(400009));
  for (std::string bytes : {gzipped(file), members}) {
    CHECK(values_of(*open_bytes(bytes)) == ramp(210000));
    CHECK(values_of(*open_bytes(bytes + std::string(100, '\0'))) == ramp(210000));
    CHECK_THAT(refusal_of_bytes(bytes.substr(0, bytes.size() - 1)), ContainsSubstring("truncated"));
    bytes[bytes.size() - 6] ^= 1;
    CHECK_THAT(refusal_of_bytes(bytes), ContainsSubstring("corrupt"));
  }
}

TEST_CASE("Files that a header names, and raw ones, may be in bzip2", "[io]") {
  const ScratchFolder folder;
  folder.write("a.raw.bz2", bzipped(sound_voxels));
  for (const char* const rest :
       {"encoding: raw\ndata file: a.raw\n", "encoding: bzip2\ndata file: a.raw.bz2\n"}) {
    CAPTURE(rest);
    CHECK(values_of(*open(folder.write("a.nhdr", nrrd_header + rest))) == ramp(24));
  }
  CHECK(values_of(*open(folder.write("b_4x3x2_int16.raw.bz2", bzipped(sound_voxels)))) == ramp(24));
  folder.write("c.hdr.bz2", bzipped(Nifti{.storage = 'i'}.header()));
  folder.write("c.img.bz2", bzipped(sound_voxels));
  for (const char* const name : {"c.hdr.bz2", "c.img.bz2"})
    CHECK(values_of(*open(folder / name)) == ramp(24));
}

TEST_CASE("Sizes are checked against the limits and the file's length", "[io]") {
  const auto claiming = [](const std::string& shape) { return npy_file("'<f8'", shape, "little"); };
  CHECK_THAT(refusal_of_bytes(claiming("(50000, 60000, 70000)")), ContainsSubstring("limit of 16 TiB"));
  CHECK_THAT(refusal_of_bytes(claiming("(4294967296, 4294967296, 2)")), ContainsSubstring("a side"));
  CHECK_THAT(refusal_of_bytes(claiming("(9223372036854775808, 2, 3, 4)")), ContainsSubstring("limit"));
  CHECK_THAT(refusal_of_bytes(claiming("(2000000, 2, 3, 4)")), ContainsSubstring("frames"));
  const std::string large = claiming("(5000, 6000, 7000)");
  CHECK_THAT(refusal_of_bytes(large), ContainsSubstring("it has 6 of the 1680000000000 bytes"));
  CHECK_THAT(refusal_of_bytes(gzipped(large)), ContainsSubstring("too short"));
  CHECK_THAT(refusal_of_bytes(zipped({{"a.npy", large}})), ContainsSubstring("too short"));

  const std::string swollen = npy + std::string(1 << 20, '\0');
  CHECK_THAT(refusal_of_bytes(bzipped(swollen)), ContainsSubstring("inflates past"));
  CHECK_THAT(refusal_of_bytes(gzipped(swollen)), ContainsSubstring("inflates past"));
  CHECK_THAT(refusal_of_bytes(zipped({{"a.npy", swollen}})), ContainsSubstring("inflates past"));
}

TEST_CASE("What is not a volume that we read is told what it is", "[io]") {
  const ScratchFolder folder;
  CHECK_THAT(refusal(folder / "gone.nii"), ContainsSubstring("gone.nii: No such file"));
  CHECK_THAT(refusal(folder.path()), ContainsSubstring("it is a folder"));
  CHECK_THAT(refusal_of_bytes(""), ContainsSubstring("empty"));
  CHECK_THAT(refusal_of_bytes("hello"), ContainsSubstring("unknown") && ContainsSubstring("NRRD"));
  CHECK_THAT(refusal_of_bytes("<html>\x1b\xff", "a.nii.gz"),
             ContainsSubstring("not a NIfTI file: it starts with '<html>?\?'"));
  CHECK_THAT(refusal_of_bytes(gzipped(std::string(128, ' ') + "DICM"), "a.nii"),
             ContainsSubstring("truncated"));
  CHECK_THAT(refusal_of_bytes("\xff\xd8\xff\xe0", "a.nii"), ContainsSubstring("JPEG files are not"));
  CHECK_THAT(refusal(kept_file("files/plain/png_u16/z9.png")), ContainsSubstring("2D"));
  CHECK_THAT(
      refusal(kept_file("files/plain/tiff_slices/z9.tif")),
      ContainsSubstring("2D image (7x5)") && ContainsSubstring("--sequence all, to stack the 3 files"));
  CHECK_THAT(refusal_of_bytes("title", "a.CUBE"), ContainsSubstring("the number of atoms"));
  CHECK_THAT(
      refusal_of_bytes(packed<int32_t>({348}) + std::string(204, '\0') + "MAP " + std::string(900, '\0')),
      ContainsSubstring("its size is 348x0x0"));
}

TEST_CASE("The file browser is offered the formats that open", "[io]") {
  for (const char* const name : {"a.nii", "a.b.NII.GZ", "a.nhdr", "a.npz", "a.vti", "CHGCAR", "a.map.bz2",
                                 "a.mgz", "a.mnc", "a.xsf.gz"})
    CHECK(has_volume_extension(name));
  for (const char* const name : {"nii", "a.gz", "a.png", "a.", "a.nii.txt", "a.bz2", "a.czi"})
    CHECK_FALSE(has_volume_extension(name));
}

TEST_CASE("Loading reports its end, and stops when it is cancelled", "[io]") {
  const ScratchFolder folder;
  for (const std::string& input : {folder.write("a.npy", npy), std::string("sphere:20")}) {
    Progress progress;
    open_volume(input, progress);
    CHECK(progress.fraction() == 1);
    progress.cancel();
    CHECK_THROWS_AS(open_volume(input, progress), Cancelled);
  }
}

}  // namespace
}  // namespace isolens::test
