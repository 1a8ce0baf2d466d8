// Raw voxels, sequences, folders, and the flags that suit any input.
#include <catch2/catch_test_macros.hpp>

#include "io/open/read_flags.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

const std::string raw_voxels = packed<uint16_t>(ramp(24));

std::string constant_npy(double value, const std::string& shape = "(2, 3, 4)") {
  return npy_file("'<i2'", shape, packed<int16_t>(Numbers(24, value)));
}

Numbers first_of_each_frame(const Volume& volume) {
  const Numbers values = values_of(volume);
  Numbers firsts;
  for (size_t i = 0; i < values.size(); i += volume.voxels_per_frame()) firsts.push_back(values[i]);
  return firsts;
}

ReadFlagsNeeded::Need need_of(const std::string& path) {
  try {
    open(path);
  } catch (const ReadFlagsNeeded& error) {
    return error.need();
  }
  return {};
}

TEST_CASE("Raw voxels take their size and type from the name or from flags", "[io]") {
  const auto named = open_bytes(raw_voxels, "foot_4x3x2_uint16.raw");
  CHECK(named->dims == glm::ivec3(4, 3, 2));
  CHECK(values_of(*named) == ramp(24));
  CHECK(named->read_options == ReadOptions{{"dims", "4x3x2"}, {"type", "uint16"}});
  const auto implied = open_bytes(gzipped(raw_voxels), "Ball4X3X2.raw.gz");
  CHECK(values_of(*implied) == ramp(24));
  CHECK_THAT(warnings_of(*implied), ContainsSubstring("uint16"));
  const auto flagged =
      open_bytes("NRRD0004" + packed<float>(ramp(48), std::endian::big), "anything",
                 {{"dims", "4x3x2x2"}, {"type", "float32"}, {"endian", "big"}, {"header-bytes", "8"}});
  CHECK(flagged->frames == 2);
  CHECK(values_of(*flagged) == ramp(48));
  CHECK(open_bytes("\x1f\x8b\x08" + std::string(21, '\0'), "a_4x3x2_uint8.raw")->statistics().max == 0x8b);
}

TEST_CASE("Raw voxels that are not explained ask for flags", "[io]") {
  const ScratchFolder folder;
  const ReadFlagsNeeded::Need need = need_of(folder.write("a.raw", std::string(250, 'a')));
  CHECK(need.flags.at(0) == "dims");
  CHECK(need.file_size == 250);
  CHECK(need.guesses.at("dims") == "5x5x5");
  CHECK(need.guesses.at("type") == "uint16");
  CHECK(need_of(folder.write("a_4x3x2_uint8.raw", raw_voxels)).file_size == 48);
  CHECK_THAT(refusal(folder.write("a_4x3x3_uint16.raw", raw_voxels)), ContainsSubstring("24 bytes shorter"));
}

TEST_CASE("A flag that is malformed, or does not suit the input, is wrong usage", "[io]") {
  const ScratchFolder folder;
  const std::string nifti = folder.write("a.nii", Nifti{}.file());
  for (const auto& [flag, value] : std::vector<std::pair<std::string, std::string>>{{"spacing", "1,2"},
                                                                                    {"spacing", "0"},
                                                                                    {"spacing", "nan"},
                                                                                    {"units", "furlong"},
                                                                                    {"array", "a"},
                                                                                    {"series", "1"},
                                                                                    {"axes", "xyz"},
                                                                                    {"component", "0"},
                                                                                    {"dims", "4x3"},
                                                                                    {"type", "uint8"},
                                                                                    {"sequence", "|"},
                                                                                    {"no-such-flag", "1"}}) {
    CAPTURE(flag, value);
    CHECK_THROWS_AS(open(nifti, {{flag, value}}), UsageError);
  }
  for (const char* const axes : {"xxz", "zyxc", "abc", ""})
    CHECK_THROWS_AS(open_bytes(constant_npy(0), "a", {{"axes", axes}}), UsageError);
  CHECK_THROWS_WITH(open(kept_file("files/frames/two_arrays.npz"), {{"array", "c"}}),
                    ContainsSubstring("offers 'values', 'other'"));
}

TEST_CASE("The flag --spacing keeps the origin and the directions, and takes atoms along", "[io]") {
  const auto turned =
      open(kept_file("files/turned/itk.mha"), {{"spacing", "1,0.5,10"}, {"units", "microns"}});
  CHECK(placement_of(*turned) == Numbers{0, -0.5, 0, 5, 1, 0, 0, 6, 0, 0, 10, 7});
  CHECK(turned->units == "um");
  CHECK(open(kept_file("text_files/placed/angstroms.cube"), {{"spacing", "4,3,4"}})->atoms.at(1).position.x ==
        13);
  CHECK(open("sphere:8", {{"spacing", "2"}})->index_to_world[2][2] == 2);
}

TEST_CASE("The flag --axes names the axes of an array in C or Fortran order", "[io]") {
  const auto swapped = open_bytes(npy_file("'<u2'", "(2, 3, 4)", raw_voxels), "a", {{"axes", "xyz"}});
  CHECK(swapped->dims == glm::ivec3(2, 3, 4));
  CHECK(values_of(*swapped).at(1) == 12);
  CHECK(choices_of(*swapped, "axes") == "zyx *xyz");
  CHECK(values_of(*open_bytes(npy_file("'<u2'", "(4, 3, 2)", raw_voxels, true), "a", {{"axes", "xyz"}})) ==
        ramp(24));

  const std::string five = npy_file("'<u2'", "(2, 2, 3, 4, 2)", packed<uint16_t>(ramp(96)));
  CHECK(first_of_each_frame(*open_bytes(five, "a", {{"axes", "tzyxc"}})) == Numbers{0, 1, 48, 49});
  CHECK(first_of_each_frame(*open_bytes(five, "a", {{"axes", "tzyxc"}, {"component", "1"}})) ==
        Numbers{1, 49});
  CHECK(first_of_each_frame(*open_bytes(five, "a", {{"axes", "czyxt"}, {"component", "1"}})) ==
        Numbers{48, 49});
  CHECK(with_read_option({{"axes", "zyxc"}, {"component", "1"}, {"spacing", "2"}}, "array", "b") ==
        ReadOptions{{"array", "b"}, {"spacing", "2"}});
}

TEST_CASE("Numbered files are frames in natural order, however they are named to us", "[io]") {
  const ScratchFolder folder;
  std::vector<std::string> files;
  for (const int step : {10, 2, 9})
    files.push_back(folder.write("run1_t" + std::to_string(step) + ".npy", constant_npy(step)));
  folder.write("run2_t2.npy", constant_npy(-1));
  ReadOptions listed;
  const std::string first = combine_inputs(files, listed);
  CHECK(listed.at("sequence") == "run1_t2.npy|run1_t9.npy|run1_t10.npy");
  for (const auto& volume :
       {open(first, listed), open(files[0], {{"sequence", "all"}}), open(folder.path())}) {
    CHECK(first_of_each_frame(*volume) == Numbers{2, 9, 10});
    CHECK(volume->frame_names.back() == "run1_t10.npy");
    CHECK(volume->statistics().max == 2);
    CHECK(volume->overall_statistics().max == 10);
    CHECK(first_of_each_frame(*open(volume->source, volume->read_options)) == Numbers{2, 9, 10});
  }
  CHECK(choices_of(*open(first), "sequence") == "* all");
  CHECK(choices_of(*open(folder.path()), "sequence") == "*run1_t#.npy run2_t#.npy");

  folder.write("run1_t11.npy", npy_file("'<f4'", "(2, 3, 4)", packed<float>(Numbers(24, 0.5))));
  CHECK(first_of_each_frame(*open(folder.path())) == Numbers{2, 9, 10, 0.5});
  folder.write("run1_t12.npy", constant_npy(0, "(4, 3, 2)"));
  CHECK_THAT(refusal(folder.path()), ContainsSubstring("run1_t12.npy has 2x3x4 voxels"));
}

TEST_CASE("The first level comes from the first frame that is not constant", "[io]") {
  Numbers values(48);
  values[30] = 100;
  CHECK(open_bytes(npy_file("'<i2'", "(2, 2, 3, 4)", packed<int16_t>(values)))
            ->suggested_surfaces()
            .at(0)
            .level == 50.5);
}

TEST_CASE("A folder of slices tells of a gap in its numbers, and of a slice that differs", "[io]") {
  const ScratchFolder folder;
  const std::string slice = bytes_of(kept_file("files/plain/png_u16/z9.png"));
  for (const char* const name : {"s1.png", "s2.png", "s4.png"}) folder.write(name, slice);
  CHECK_THAT(warnings_of(*open(folder.path())), ContainsSubstring("from 's2.png' to 's4.png'"));
  folder.write("s3.png", bytes_of(kept_file("files/plain/png_rgba_u8/z9.png")));
  CHECK_THAT(refusal(folder.path()), ContainsSubstring("'s3.png' is 7x5 uint8 in 3 channels"));
}

}  // namespace
}  // namespace isolens::test
