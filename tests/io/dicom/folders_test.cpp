// Exports as scanners and discs lay them out.
#include <catch2/catch_test_macros.hpp>

#include "io/open/volume_files.h"
#include "tests/io/dicom/images.h"

namespace isolens::test {
namespace {

void write_slices(const ScratchFolder& root, const std::string& folder, int first, int end, int series = 1) {
  for (int i = first; i < end; ++i)
    root.write(folder + "/IM" + std::to_string(i),
               Image{.z = i * 1.0, .value = i * 1.0, .series = series, .number = i}.file());
}

std::string object_of_class(const std::string& uid, const std::string& rest = "") {
  return dicom_file(dicom_element(8, 0x16, uid) + dicom_element(0x20, 0xe, "1.2.1") + rest);
}

const std::string index_file =
    dicom_file(dicom_element(2, 2, "1.2.840.10008.1.3.10") + dicom_element(4, 0x1130, "DISC"));

TEST_CASE("Objects that have no pixels do not spoil the series whose UID they share", "[io][dicom]") {
  const auto philips = open(kept_file("faults/philips_xx"));
  CHECK(philips->dims == glm::ivec3(4, 4, 4));
  CHECK(values_of(*philips).back() == 30);
  CHECK(philips->warnings.empty());

  const std::string mr_image = "1.2.840.10008.5.1.4.1.1.4";
  const std::string raw_data =
      object_of_class("1.2.840.10008.5.1.4.1.1.66", dicom_element(0x20, 0x11, "1234"));
  for (const auto& [name, bytes] : std::map<std::string, std::string>{
           {"raw data", raw_data},
           {"raw data cut short", raw_data.substr(0, raw_data.size() - 2)},
           {"presentation state", object_of_class("1.2.840.10008.5.1.4.1.1.11.1")},
           {"spectrum",
            object_of_class("1.2.840.10008.5.1.4.1.1.4.2", dicom_element(0x28, 0x10, packed<uint16_t>({1})))},
           {"private data in an image's class",
            object_of_class(mr_image, dicom_element(0x2005, 0x10, "Philips"))},
           {"report with no series", dicom_file(dicom_element(8, 0x16, "1.2.840.10008.5.1.4.1.1.88.11"))},
           {"index", index_file}}) {
    const ScratchFolder folder;
    write_slices(folder, ".", 0, 3);
    folder.write(name, bytes);
    CAPTURE(name);
    CHECK(profile_of(*open(folder.path())) == ramp(3));
    CHECK(warnings_of(*open(folder / "IM1")).empty());
  }
  const Series cut({{.z = 0}, {.z = 1}});
  cut.write("last", object_of_class(mr_image));
  CHECK_THAT(refusal(cut.path()), ContainsSubstring("'last': it has no pixels"));
}

TEST_CASE("A series is followed into the folders below", "[io][dicom]") {
  for (const char* const input : {"split", "split/DICOM", "split/DICOM/", "split/DICOM/IM_0002"}) {
    const auto volume = open(kept_file("faults") / input);
    CAPTURE(input);
    CHECK(volume->dims == glm::ivec3(4, 4, 8));
    CHECK(values_of(*volume).back() == 7);
    CHECK(volume->warnings.empty());
    CHECK(files_of(*volume).size() == 8);
  }

  const ScratchFolder disc;
  write_slices(disc, "DICOM/A/B", 0, 2);
  write_slices(disc, "DICOM/C", 2, 5);
  const std::string picture = bytes_of(kept_file("files/plain/png_u16/z9.png"));
  disc.write("logo.png", picture);
  CHECK(profile_of(*open(disc.path())) == ramp(5));
  for (const char* const name : {"icon1.png", "icon2.png", "icon3.png"}) disc.write(name, picture);
  disc.write("DICOMDIR", index_file);
  disc.write("DICOM/DIRFILE", index_file);
  for (const char* const input : {"", "DICOMDIR", "DICOM", "DICOM/DIRFILE"}) {
    CAPTURE(input);
    CHECK(profile_of(*open(disc / input)) == ramp(5));
  }
}

TEST_CASE("What lies below a folder does not displace the series in it", "[io][dicom]") {
  const ScratchFolder folder;
  write_slices(folder, ".", 0, 3);
  write_slices(folder, "backup", 0, 3);
  write_slices(folder, "longer", 0, 5, 2);
  folder.write("other/IM", Image{.more = {{0x0020000e, "9.9"}}}.file());
  folder.write("broken/empty.dcm");
  const auto volume = open(folder.path());
  CHECK(profile_of(*volume) == ramp(3));
  CHECK(choices_of(*volume, "series") == "*1 1.2 2");
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("'empty.dcm'"));
  CHECK(profile_of(*open(folder.path(), {{"series", "2"}})) == ramp(5));
  CHECK(open(folder / "IM0")->read_choices.empty());
}

TEST_CASE("A series that goes on outside the folder gets a warning, and a copy there does not",
          "[io][dicom]") {
  CHECK_THAT(warnings_of(*open(kept_file("faults/split/DICOM/00000001"))),
             ContainsSubstring("goes on in the folder 'DICOM'"));
  const ScratchFolder root;
  write_slices(root, "SE1", 0, 3);
  write_slices(root, "SE2", 3, 6);
  write_slices(root, "copy1", 0, 3);
  write_slices(root, "copy2", 0, 3);
  CHECK_THAT(warnings_of(*open(root / "SE1/IM0")), ContainsSubstring("goes on in the folder 'SE2'"));
  CHECK_THAT(warnings_of(*open(root / "SE2")), ContainsSubstring("goes on in the folder 'SE1'"));
  CHECK(warnings_of(*open(root / "copy1")).empty());
}

TEST_CASE("One part of a concatenation brings the others", "[io][dicom]") {
  const Elements part{{0x00209161, "1.5"}, {0x00280008, "2"}};
  const Series folder(
      {{.z = 0, .pixels = Numbers(12, 1), .more = part}, {.z = 8, .pixels = Numbers(12, 2), .more = part}});
  CHECK(profile_of(*open(folder / "IM1")) == Numbers{1, 1, 2, 2});
}

}  // namespace
}  // namespace isolens::test
