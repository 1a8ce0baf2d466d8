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
  return dicom_file(dicom_element(8, 0x16, uid) + dicom_element(0x20, 0xe, series_uid_of(1)) + rest);
}

const std::string index_file =
    dicom_file(dicom_element(2, 2, "1.2.840.10008.1.3.10") + dicom_element(4, 0x1130, "DISC"));

TEST_CASE("Objects that have no pixels do not spoil the series whose UID they share", "[io][dicom]") {
  const auto philips = open(kept_file("faults/philips_xx"));
  CHECK(philips->dims == glm::ivec3(4, 4, 4));
  CHECK(values_of(*philips).back() == 30);
  CHECK(philips->warnings.empty());

  const std::string mr_image = "1.2.840.10008.5.1.4.1.1.4";
  const std::string bits_allocated = dicom_element(0x28, 0x100, packed<uint16_t>({16}));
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
           {"private object that describes pixels",
            object_of_class("1.3.46.670589.11.0.0.12.2", bits_allocated)},
           {"private object cut short",
            object_of_class("1.3.46.670589.11.0.0.12.2", bits_allocated + "\1\2")},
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
  for (const std::string& rest : {std::string(), bits_allocated}) {
    cut.write("last", object_of_class(mr_image, rest));
    CHECK_THAT(refusal(cut.path()), ContainsSubstring("'last': it has no pixels"));
  }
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
  CHECK_THAT(warnings_of(*volume), ContainsSubstring("empty.dcm'"));
  CHECK(profile_of(*open(folder.path(), {{"series", "2"}})) == ramp(5));
  CHECK(open(folder / "IM0")->read_choices.empty());
}

TEST_CASE("Copies, other scans and damage below a stack leave it as it is, with a warning", "[io][dicom]") {
  const Elements no_uid{{0x0020000e, ""}};
  const ScratchFolder copied;
  const ScratchFolder nameless;
  write_slices(copied, ".", 0, 3);
  for (int i = 0; i < 3; ++i) {
    const std::string name = "IM" + std::to_string(i);
    copied.write("anon/" + name,
                 Image{.z = i * 1.0, .value = 7, .number = i, .more = {{0x00080018, "9." + name}}}.file());
    nameless.write(name, Image{.z = i * 1.0, .value = i * 1.0, .number = i, .more = no_uid}.file());
    nameless.write("other/" + name, Image{.z = i + 3.0, .value = 7, .number = i + 3, .more = no_uid}.file());
  }
  for (const ScratchFolder* const folder : {&copied, &nameless}) {
    const auto volume = open(folder->path());
    CHECK(profile_of(*volume) == ramp(3));
    CHECK_THAT(warnings_of(*volume), ContainsSubstring("--series"));
    CHECK(profile_of(*open(*folder / "IM1")) == ramp(3));
    CHECK(profile_of(*open(folder->path(), {{"series", "1.2"}})) == Numbers(3, 7));
  }

  const ScratchFolder damaged;
  write_slices(damaged, ".", 0, 3);
  write_slices(damaged, "old", 3, 4);
  const std::string whole = Image{}.file();
  for (const size_t length : {whole.size() - 5, size_t{100}}) {
    damaged.write("old/0.dcm", whole.substr(0, length));
    CHECK(profile_of(*open(damaged / "IM0")) == ramp(4));
    const auto volume = open(damaged.path());
    CHECK(profile_of(*volume) == ramp(4));
    CHECK_THAT(warnings_of(*volume), ContainsSubstring("left out: 'old"));
  }
}

TEST_CASE("Later frames of a series are followed into the folders below", "[io][dicom]") {
  const ScratchFolder folder;
  for (int i = 0; i < 6; ++i) {
    folder.write((i < 4 ? "IM" : "00000001/IM") + std::to_string(i),
                 Image{.z = i % 3 * 1.0, .value = i * 1.0, .number = i}.file());
  }
  CHECK(profile_of(*open(folder.path())) == ramp(6));
}

TEST_CASE("A series is followed outside its folder, whatever the folders are named", "[io][dicom]") {
  CHECK(open(kept_file("faults/split/DICOM/00000001"))->dims.z == 8);
  for (const auto& [first, second] :
       std::vector<std::pair<std::string, std::string>>{{"0000000A", "0000000B"},
                                                        {"00000009", "0000000A"},
                                                        {"A", "B"},
                                                        {"top", "top/more"},
                                                        {"A/1", "B/1"}}) {
    const ScratchFolder root;
    for (int other = 0; other < 30; ++other)
      write_slices(root, "export/" + std::to_string(100'000'000 + other).substr(1), 8, 9, 2);
    write_slices(root, "export/" + first, 0, 5);
    write_slices(root, "export/" + second, 5, 8);
    for (const std::string& input : {first + "/IM0", second}) {
      CAPTURE(first, input);
      const auto volume = open(root / ("export/" + input));
      CHECK(profile_of(*volume) == ramp(8));
      CHECK(files_read_by(*volume).size() == 8);
    }
    CHECK_THAT(warnings_of(*open(root / ("export/" + second))), ContainsSubstring("5 image(s) were added"));
  }
  const ScratchFolder many;
  for (int i = 0; i < 20; ++i) write_slices(many, "export/SE" + std::to_string(i), 2 * i, 2 * i + 2);
  CHECK(profile_of(*open(many / "export/SE3")) == ramp(40));
}

TEST_CASE("Slices outside the folder that do not lengthen its stack are left, and copies get no warning",
          "[io][dicom]") {
  const auto warnings_beside = [](double from, int first_number, int count = 3) {
    const ScratchFolder root;
    write_slices(root, "export/SE1", 0, 3);
    for (int i = 0; i < count; ++i) {
      const std::string name = std::to_string(i);
      root.write(
          "export/SE2/" + name,
          Image{.z = from + i, .number = first_number + i, .more = {{0x00080018, "9." + name}}}.file());
    }
    const auto volume = open(root / "export/SE1");
    CHECK(profile_of(*volume) == ramp(3));
    return warnings_of(*volume);
  };
  for (const double from : {0.0, 0.5, 10.0})
    CHECK_THAT(warnings_beside(from, 3), ContainsSubstring("'SE2', which was not read"));
  CHECK(warnings_beside(0, 0).empty());
  CHECK(warnings_beside(-2, -2, 7).empty());
  CHECK_THAT(warnings_beside(10, 0), ContainsSubstring("not read"));
}

TEST_CASE("One part of a concatenation brings the others", "[io][dicom]") {
  const Elements part{{0x00209161, "1.5"}, {0x00280008, "2"}};
  const Series folder(
      {{.z = 0, .pixels = Numbers(12, 1), .more = part}, {.z = 8, .pixels = Numbers(12, 2), .more = part}});
  CHECK(profile_of(*open(folder / "IM1")) == Numbers{1, 1, 2, 2});
}

}  // namespace
}  // namespace isolens::test
