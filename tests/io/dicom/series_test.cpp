// Series of slices. Compressed and multi-frame files are among those of kept_files_test.cpp.
#include <catch2/catch_test_macros.hpp>

#include "tests/io/dicom/images.h"

namespace isolens::test {
namespace {

TEST_CASE("Slices are sorted by position, from a folder, any one file, or folders above", "[io][dicom]") {
  const Series folder({{.z = 4, .value = 2, .number = 3},
                       {.z = 8, .value = 3, .number = 1},
                       {.z = 0, .value = 1, .number = 2}});
  folder.write("notes.txt", "not an image");
  folder.write("IM0 (copy)", folder.read("IM0"));
  const ScratchFolder disc;
  for (const char* const name : {"IM0", "IM1", "IM2"})
    disc.write(std::string("patient/study/") + name, gzipped(folder.read(name)));
  for (const std::filesystem::path& input : {folder.path(), folder / "IM1", disc.path()}) {
    const auto volume = open(input);
    CHECK(profile_of(*volume) == Numbers{1, 2, 3});
    CHECK(placement_of(*volume) == Numbers{2, 0, 0, 10, 0, 3, 0, 20, 0, 0, 4, 0});
    CHECK(volume->type == ScalarType::i16);
    CHECK(volume->is_lps);
    CHECK(volume->warnings.empty());
  }
}

TEST_CASE("Each slice has its own rescale and stored bits", "[io][dicom]") {
  const Series folder(
      {{.z = 0, .value = 10, .slope = "0.5"}, {.z = 1, .value = 0x5ffe, .slope = "3", .bits_stored = 12}});
  CHECK(profile_of(*open(folder.path())) == Numbers{5, -6});
}

TEST_CASE("A tilted gantry gives a shear, and slices that make no stack are refused", "[io][dicom]") {
  const Series tilted({{.z = 0, .y = 20}, {.z = 4, .y = 21}, {.z = 8, .y = 22}});
  CHECK(placement_of(*open(tilted.path())) == Numbers{2, 0, 0, 10, 0, 3, 1, 20, 0, 0, 4, 0});
  CHECK_THAT(refusal(Series({{.z = 0}, {.z = 4, .y = 50}, {.z = 8}}).path()),
             ContainsSubstring("'IM1' lies 30 mm aside"));
  CHECK_THAT(refusal(Series({Image{}}).path()), ContainsSubstring("2D image (3x2)"));
}

TEST_CASE("Missing and uneven slices are resampled, with a warning that names the gap", "[io][dicom]") {
  const auto missing =
      open(Series({{.z = 0, .value = 0}, {.z = 2, .value = 10}, {.z = 6, .value = 50}}).path());
  CHECK(profile_of(*missing) == Numbers{0, 10, 30, 50});
  CHECK(missing->index_to_world[2][2] == 2);
  CHECK_THAT(warnings_of(*missing), ContainsSubstring("missing") &&
                                        ContainsSubstring("4 mm between 'IM1' at 2 mm and 'IM2' at 6 mm"));
  const auto uneven =
      open(Series({{.z = 0, .value = 0}, {.z = 3, .value = 30}, {.z = 5, .value = 50}, {.z = 8, .value = 80}})
               .path());
  CHECK(profile_of(*uneven) == Numbers{0, 20, 40, 60, 80});
  CHECK_THAT(warnings_of(*uneven), ContainsSubstring("resampled every 2 mm"));
}

TEST_CASE("Series are offered, and a localizer is a series of its own", "[io][dicom]") {
  const Series folder({{.z = 0, .value = 7, .series = 7},
                       {.z = 1, .value = 7, .series = 7},
                       {.z = 0, .series = 12},
                       {.z = 1, .series = 12},
                       {.z = 2, .series = 12},
                       {.series = 12, .orientation = R"(0\1\0\0\0\-1)"}});
  const auto largest = open(folder.path());
  CHECK(choices_of(*largest, "series") == "7 *12.1 12.2");
  CHECK(largest->read_options == ReadOptions{{"series", "12.1"}});
  CHECK_THAT(warnings_of(*largest), ContainsSubstring("--series"));
  CHECK(profile_of(*open(folder.path(), {{"series", "7"}})) == Numbers{7, 7});
  CHECK(profile_of(*open(folder / "IM1")) == Numbers{7, 7});
}

TEST_CASE("Slices that share a place are frames", "[io][dicom]") {
  std::vector<Image> images;
  for (const int i : {3, 0, 2, 1})
    images.push_back({.z = i % 2 * 1.0, .value = i * 1.0, .number = i, .acquisition = i / 2});
  const auto whole = open(Series(images).path());
  CHECK(whole->frames == 2);
  CHECK(profile_of(*whole) == ramp(4));
  images.push_back({.number = 4, .acquisition = 2});
  const auto stopped = open(Series(images).path());
  CHECK(profile_of(*stopped) == ramp(4));
  CHECK_THAT(warnings_of(*stopped), ContainsSubstring("1 incomplete frame"));
  CHECK_THAT(refusal(Series({{.number = 1}, {.number = 2}, {.z = 1}}).path()),
             ContainsSubstring("missing or doubled"));
}

TEST_CASE("PET is in the order of its image indices, whatever its instance numbers", "[io][dicom]") {
  std::vector<Image> images;
  for (const int i : {3, 0, 2, 1})
    images.push_back({.z = i % 2 * 1.0, .value = i * 1.0, .number = 9 - i, .pet_index = i + 1.0});
  CHECK(profile_of(*open(Series(images).path())) == ramp(4));
}

/// Two slices of each of these frames, which get the values 0, 1, 2 and so on.
std::shared_ptr<const Volume> open_frames(const std::vector<Image>& frames) {
  std::vector<Image> images;
  for (const Image& frame : frames) {
    for (const int z : {0, 1}) {
      Image image = frame;
      image.z = z;
      image.value = static_cast<double>(images.size());
      image.number = 2 * frame.number + z;
      images.push_back(image);
    }
  }
  return open(Series(images).path());
}

TEST_CASE("Cine is in the order of its trigger times, whatever its instance numbers", "[io][dicom]") {
  const auto cine = open_frames(
      {{.number = 3, .trigger = "0"}, {.number = 1, .trigger = "92.5"}, {.number = 2, .trigger = "185"}});
  CHECK(profile_of(*cine) == ramp(6));
  CHECK(cine->warnings.empty());
  const auto flow = open_frames({{.number = 3, .type = "MAGNITUDE", .trigger = "0"},
                                 {.number = 1, .type = "MAGNITUDE", .trigger = "40"},
                                 {.number = 4, .type = "FLOW", .trigger = "0"},
                                 {.number = 2, .type = "FLOW", .trigger = "40"}});
  CHECK(profile_of(*flow) == ramp(8));
  CHECK(flow->warnings.empty());
}

TEST_CASE("Trigger times that jitter or repeat do not shuffle frames", "[io][dicom]") {
  const auto jitter = open_frames({{.number = 1, .trigger = "302.5"}, {.number = 2, .trigger = "300"}});
  CHECK(profile_of(*jitter) == ramp(4));
  CHECK(jitter->warnings.empty());
  const auto beats = open_frames(
      {{.number = 1, .trigger = "0"}, {.number = 2, .trigger = "400"}, {.number = 3, .trigger = "0"}});
  CHECK(profile_of(*beats) == ramp(6));
  CHECK_THAT(warnings_of(*beats), ContainsSubstring("order of their instance numbers"));
  CHECK(profile_of(*open_frames({{.acquisition = 1, .trigger = "400"},
                                 {.number = 2, .acquisition = 2, .trigger = "0"}})) == ramp(4));
}

TEST_CASE("Frames follow the clock, if it comes with a date", "[io][dicom]") {
  CHECK(profile_of(*open_frames({{.number = 3, .date = "20240229", .time = "235958"},
                                 {.number = 2, .date = "20240229", .time = "235958.5"},
                                 {.number = 1, .date = "20240301", .time = "000001"}})) == ramp(6));
  CHECK(profile_of(*open_frames({{.number = 1, .time = "235958"}, {.number = 2, .time = "000001"}})) ==
        ramp(4));
}

TEST_CASE("A real-world value mapping applies where nothing rescales, and otherwise gets a warning",
          "[io][dicom]") {
  const auto line = [](double slope, double intercept) {
    return dicom_element(0xfffe, 0xe000,
                         dicom_element(0x40, 0x9210, "ADC") +
                             dicom_element(0x40, 0x9224, packed<double>({intercept})) +
                             dicom_element(0x40, 0x9225, packed<double>({slope})));
  };
  const auto check = [](const Image& frame, double second_value, std::string_view warning) {
    const auto volume = open_frames({frame});
    CHECK(values_of(*volume).back() == second_value);
    CHECK(warnings_of(*volume) == warning);
  };
  check({.intercept = "0", .mappings = line(0.25, 3)}, 3.25, "");
  check({.slope = "1.23457", .intercept = "0", .mappings = line(1.23456789, 0)}, 1.23457, "");
  check({.mappings = line(0.25, 3)}, -99,
        "its real-world value mapping 'ADC' (slope 0.25, intercept 3) is not applied: values follow its "
        "rescale");
  check({.intercept = "0", .mappings = line(0.25, 3) + line(2, 0)}, 1,
        "its 2 real-world value mappings are not applied: values are as stored");
  check({.intercept = "0",
         .mappings = dicom_element(0xfffe, 0xe000, dicom_element(0x40, 0x9212, packed<double>({5, 7})))},
        1, "its real-world value mapping '' (no straight line) is not applied: values are as stored");
}

TEST_CASE("Gated slices run the way of their spacing, and frames that are no slices get a warning",
          "[io][dicom]") {
  const auto gated = open(kept_file("files/frames/gated.dcm"));
  CHECK(placement_of(*gated) == Numbers{2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 4, -8});
  CHECK(gated->warnings.empty());
  CHECK_THAT(warnings_of(*open(kept_file("files/warned/projections.dcm"))), ContainsSubstring("projections"));
  CHECK_THAT(warnings_of(*open(kept_file("files/warned/cine.dcm"))), ContainsSubstring("in time"));
}

TEST_CASE("A slice that is cut short spoils its series, and no other", "[io][dicom]") {
  const Series folder({{.z = 0}, {.z = 1}});
  const std::string last = Image{.z = 2}.file();
  for (size_t length = 0; length < last.size(); ++length) {
    folder.write("last.dcm", last.substr(0, length));
    CAPTURE(length);
    REQUIRE_THAT(refusal(folder.path()), ContainsSubstring("'last.dcm'"));
  }
  folder.write("last.dcm", Image{.series = 2}.file().substr(0, last.size() - 1));
  CHECK(open(folder.path())->dims.z == 2);
}

TEST_CASE("A Siemens mosaic is cut into its slices", "[io][dicom]") {
  const auto entry = [](std::string name, const std::vector<std::string>& items) {
    name.resize(84);
    for (const std::string& item : items) name += packed<int32_t>({4, 4, 77, 4}) + item;
    return name;
  };
  const Image mosaic{.size = {6, 4},
                     .pixels = ramp(24),
                     .siemens_header = entry("NumberOfImagesInMosaic", {"3   "}) +
                                       entry("SliceNormalVector", {"0.0 ", "0.0 ", "-1.0"})};
  const auto volume = open_bytes(mosaic.file());
  CHECK(profile_of(*volume) == Numbers{12, 3, 0});
  CHECK(placement_of(*volume) == Numbers{2, 0, 0, 13, 0, 3, 0, 23, 0, 0, 4, -8});
}

TEST_CASE("A JPEG is RGB when only the DICOM header says so", "[io][dicom]") {
  const Numbers values = values_of(*open(kept_file("files/colours/unmarked_rgb.dcm")));
  REQUIRE(values.size() == 3 * 105);
  CHECK(Numbers{values[0], values[105], values[210]} == Numbers{200, 40, 90});
}

}  // namespace
}  // namespace isolens::test
