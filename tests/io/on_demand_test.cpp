// Series that stay in their files: they give what loading them gives, read little, and notice changes.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "base/errors.h"
#include "base/os/large_memory.h"
#include "io/open/open_volume.h"
#include "io/scene/volume_hash.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;

/// However small it is, a series then stays in its files if it can.
std::shared_ptr<const Volume> open_on_demand(const fs::path& input, const ReadOptions& options = {}) {
  Progress progress;
  return open_volume(input.string(), progress, options, {.most_loaded_bytes = 0});
}

std::string_view bytes_in(const FrameVoxels& frame, const Volume& volume) {
  return {reinterpret_cast<const char*>(frame.bytes().get()), volume.bytes_per_frame()};
}

std::string box_of(const Volume& volume, int frame, const IndexBox& box) {
  std::string bytes(box.count() * kernels::size_of(volume.type), '\0');
  volume.read_box(volume.frame_id(frame), box, reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

/// Returns whether the input was read on demand.
bool check_same_as_loaded(const fs::path& input, const ReadOptions& options = {}) {
  const auto loaded = open(input, options);
  const auto found = open_on_demand(input, options);
  REQUIRE_FALSE(loaded->is_on_demand());
  REQUIRE(found->dims == loaded->dims);
  REQUIRE(found->frames == loaded->frames);
  REQUIRE(found->type == loaded->type);
  CHECK(found->frame_names == loaded->frame_names);
  CHECK(found->channels == loaded->channels);
  CHECK(found->channel_stride == loaded->channel_stride);
  CHECK(found->warnings == loaded->warnings);
  CHECK(found->read_options == loaded->read_options);
  CHECK(found->suggested_surfaces().front().level == loaded->suggested_surfaces().front().level);
  CHECK(found->overall_statistics().mean == loaded->overall_statistics().mean);
  // This hash covers the geometry, the slope and intercept, and every voxel.
  CHECK(volume_hash_like(*found, "xxh3:") == volume_hash(*loaded, {}));
  const int last = found->frames - 1;
  const IndexBox inner{{1, 0, 1}, found->dims - glm::ivec3(2, 1, 1)};
  const bool is_same_box = box_of(*found, last, inner) == box_of(*loaded, last, inner);
  CHECK(is_same_box);
  return found->is_on_demand();
}

std::string error_of_frame(const Volume& volume, int frame) {
  try {
    volume.load_frame(frame);
    return "loaded";
  } catch (const InputError& error) {
    return error.what();
  }
}

/// Returns `frames` frames of 4x3x2 voxels, whose values count up from `first`.
std::string counting_npy(int frames, double first = 0) {
  Numbers values = ramp(24 * static_cast<size_t>(frames));
  for (double& value : values) value += first;
  return npy_file("'<i2'", "(" + std::to_string(frames) + ", 2, 3, 4)", packed<int16_t>(values));
}

void write_in_place(const fs::path& path, uint64_t offset, std::string_view bytes) {
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(static_cast<int64_t>(offset))
      << bytes;
}

TEST_CASE("An uncompressed 4D file of each format is read on demand", "[io][on-demand]") {
  const ScratchFolder folder;
  const std::string voxels = packed<int16_t>(ramp(72));
  const std::string nrrd =
      "NRRD0005\ntype: short\ndimension: 4\nsizes: 4 3 2 3\nendian: little\nencoding: raw\n";
  const std::string metaimage = "NDims = 4\nDimSize = 4 3 2 3\nElementType = MET_SHORT\nElementDataFile = ";
  std::string mrc(1024, '\0');
  mrc.replace(0, 40, packed<int32_t>({4, 3, 6, 1, 0, 0, 0, 4, 3, 2}));
  mrc.replace(64, 28, packed<int32_t>({1, 2, 3, 0, 0, 0, 401}));
  mrc.replace(208, 4, "MAP ");
  folder.write("pair.img", voxels);
  folder.write("skipped.dat", "12345" + voxels);
  for (size_t part = 0; part < 6; ++part)
    folder.write("part" + std::to_string(part), voxels.substr(24 * part, 24));
  const std::vector<std::pair<std::string, std::string>> files{
      {"a.nii", Nifti{.dim = {4, 4, 3, 2, 3}}.header() + voxels},
      {"big.nii", Nifti{.order = std::endian::big, .dim = {4, 4, 3, 2, 3}}.header() +
                      packed<int16_t>(ramp(72), std::endian::big)},
      {"pair.hdr", Nifti{.storage = 'i', .dim = {4, 4, 3, 2, 3}}.header()},
      {"a.nrrd", nrrd + "\n" + voxels},
      {"trailing.nrrd", nrrd + "\n" + voxels + "more"},
      {"skipped.nhdr", nrrd + "byte skip: -1\ndata file: skipped.dat\n"},
      {"parts.nhdr", nrrd + "data file: part%d 0 5 1 2\n"},
      {"a.mha", metaimage + "LOCAL\n" + voxels},
      {"a.mhd", metaimage + "pair.img\n"},
      {"a.npy", counting_npy(3)},
      {"a_4x3x2x3_int16.raw", voxels},
      {"a.mrcs", mrc + voxels}};
  for (const auto& [name, bytes] : files) {
    CAPTURE(name);
    const std::string path = folder.write(name, bytes);
    CHECK(check_same_as_loaded(path));
    CHECK(values_of(*open_on_demand(path)) == ramp(72));
  }
  for (const char* const name : {"frames/ome.tif", "frames/imagej_u8.tif", "frames/shaped.tif",
                                 "vectors/contiguous.tif", "channels/imagej_one_page.tif"}) {
    CAPTURE(name);
    CHECK(check_same_as_loaded(kept_file("files") / name));
  }
  CHECK_FALSE(check_same_as_loaded(folder.write("a.npy.gz", gzipped(counting_npy(3)))));
}

TEST_CASE("Every kept file gives the same on demand, alone and as a series", "[io][on-demand]") {
  size_t series = 0;
  for (const char* const root : {"files", "text_files"}) {
    for (const char* const kind : {"plain", "spaced", "placed", "turned", "frames", "vectors", "channels"}) {
      if (!fs::exists(kept_file(root) / kind)) continue;
      for (const fs::path& path : fs::directory_iterator(kept_file(root) / kind)) {
        CAPTURE(path);
        check_same_as_loaded(path);
        if (fs::is_directory(path)) continue;
        const std::string name = path.filename().string();
        const ReadOptions twice{{"sequence", std::string(name).append("|").append(name)}};
        // Single pages are stacked, and DICOM files are sorted into series, by rules of their own.
        if (name == "as_colours.tif" || open(path)->format.starts_with("DICOM")) continue;
        CHECK(check_same_as_loaded(path, twice));
        ++series;
      }
    }
  }
  CHECK(series > 40);
}

TEST_CASE("Axes in any order give the same frames on demand", "[io][on-demand]") {
  // The frames are large enough to be read in several pieces.
  std::string voxels(size_t{2} * 3 * 41 * 37 * 50 * 8, '\0');
  for (size_t i = 0; i < voxels.size(); i += 8) {
    voxels[i + 6] = static_cast<char>(i / 8 % 101);
    voxels[i + 7] = static_cast<char>(i / 8 % 251);
  }
  struct Layout {
    std::string descr, shape, axes, component;
    bool is_fortran = false;
  };
  for (const Layout& layout :
       std::vector<Layout>{{"'>i8'", "(2, 3, 41, 37, 50)", "tczyx", "all"},
                           {"'>u8'", "(2, 41, 37, 50, 3)", "tzyxc", "1"},
                           {"'>u4'", "(2, 82, 37, 50, 3)", "txyzc", "magnitude"},
                           {"'<u4'", "(82, 2, 37, 3, 50)", "ztycx", "all"},
                           {"'>u2'", "(164, 37, 50, 3, 2)", "xyzct", "2", true},
                           {"'<u2'", "(3, 50, 37, 164, 2)", "czyxt", "magnitude", true}}) {
    CAPTURE(layout.descr, layout.axes, layout.component, layout.is_fortran);
    const ScratchFolder folder;
    const std::string path =
        folder.write("a.npy", npy_file(layout.descr, layout.shape, voxels, layout.is_fortran));
    CHECK(check_same_as_loaded(path, {{"axes", layout.axes}, {"component", layout.component}}));
  }
}

TEST_CASE("Many frames that alternate voxel by voxel are loaded whole", "[io][on-demand]") {
  const ScratchFolder folder;
  const std::string path =
      folder.write("a.npy", npy_file("'<i2'", "(2, 3, 4, 20)", packed<int16_t>(ramp(480))));
  CHECK_FALSE(check_same_as_loaded(path, {{"axes", "zyxt"}}));
}

TEST_CASE("A series of unlike files gives the same on demand", "[io][on-demand]") {
  const ScratchFolder folder;
  folder.write("t1.nii", Nifti{}.file());
  folder.write("t2.nii", gzipped(Nifti{.slope = 2, .intercept = 5}.file()));
  folder.write("t3.nii", gzipped(Nifti{.dim = {4, 4, 3, 2, 2}}.header() + packed<int16_t>(ramp(48))));
  folder.write("t4.nii",
               Nifti{.dim = {4, 4, 3, 2, 2}, .datatype = 1024}.header() + packed<int64_t>(ramp(48)));
  folder.write("t5.nii", Nifti{.quatern = {0, 0, 0, 50, 0, 0}}.file() + "more");
  CHECK(check_same_as_loaded(folder.path()));
  const auto volume = open_on_demand(folder.path());
  CHECK(volume->type == ScalarType::f32);
  CHECK(volume->statistics(1).max == 51);
  CHECK(volume->statistics(3).min == 24);
  CHECK_THAT(warnings_of(*volume),
             ContainsSubstring("t5.nii: 4 bytes after") && ContainsSubstring("elsewhere"));
  folder.write("t6.nii", gzipped(Nifti{.dim = {3, 2, 3, 4}}.file()));
  CHECK_THROWS_WITH(open_on_demand(folder.path()), ContainsSubstring("t6.nii has 2x3x4 voxels"));
}

TEST_CASE("A series that is larger than the memory opens, and gives any frame", "[io][on-demand]") {
  const ScratchFolder folder;
  constexpr uint64_t frame_size = 4 << 20;
  const uint64_t frames = os::installed_memory() / frame_size + 1;
  const std::string header = npy_file("'|u1'", "(" + std::to_string(frames) + ", 64, 256, 256)", "");
  const std::string path = folder.write("a.npy", header + "\x07");
  fs::resize_file(path, header.size() + frames * frame_size);
  write_in_place(path, header.size() + frames * frame_size - 1, "\x09");
  const auto volume = open(path);
  CHECK(volume->known_statistics().max == 7);
  CHECK(volume->statistics(volume->frames - 1).max == 9);
  CHECK(volume->known_statistics().finite_count == 2 * frame_size);
}

TEST_CASE("Only the files of the frames that are used are decoded", "[io][on-demand]") {
  const ScratchFolder folder;
  const std::string whole = gzipped(npy_file("'<i4'", "(30, 40, 50)", packed<int32_t>(ramp(60000))));
  folder.write("t1.npy.gz", whole);
  folder.write("t2.npy.gz", whole.substr(0, whole.size() - 100));
  folder.write("t3.npy.gz", whole);
  const auto volume = open_on_demand(folder.path());
  CHECK(volume->statistics(2).max == 59999);
  CHECK_THAT(volume_hash(*volume, std::array{2, 0}), Catch::Matchers::StartsWith("xxh3-frames:0,2:"));
  CHECK_THAT(error_of_frame(*volume, 1), ContainsSubstring("'t2.npy.gz': the file is truncated"));
  CHECK_THROWS_AS(volume->overall_statistics(), InputError);
}

TEST_CASE("A file that changes between reads gives a message, and opens again", "[io][on-demand]") {
  const std::string kind = GENERATE("4D file", "data file", "series", "gzipped series", "gzipped data file");
  const std::string change = GENERATE("truncated", "overwritten", "replaced", "removed");
  CAPTURE(kind, change);
  const ScratchFolder folder;
  // This gives the file that holds frame 1, with values that count up from `first`.
  const auto contents = [&](double first) {
    const std::string npy = counting_npy(kind.ends_with("series") ? 1 : 2, first);
    return kind.starts_with("gzipped") ? gzipped(npy) : npy;
  };
  const std::string name = kind == "gzipped data file" ? "t2.gz" : "t2";
  const fs::path file = folder.write(name, contents(0));
  std::string input = file.string();
  ReadOptions options;
  if (kind.ends_with("data file")) {
    input = folder.write("a.nhdr",
                         "NRRD0005\ntype: short\ndimension: 3\nsizes: 4 3 2\nendian: little\nencoding: raw\n"
                         "byte skip: -1\ndata file: " +
                             name + "\n");
    options = {{"sequence", "a.nhdr|a.nhdr"}};
  } else if (kind.ends_with("series")) {
    input = folder.write("t1", contents(0));
    options = {{"sequence", "all"}};
  }
  const auto volume = open_on_demand(input, options);
  const FrameVoxels first = volume->load_frame(0);
  const std::string before(bytes_in(first, *volume));
  const double highest = volume->statistics(1).max;

  if (change == "truncated") fs::resize_file(file, fs::file_size(file) - 1);
  if (change == "overwritten") write_in_place(file, 0, contents(100));
  if (change == "replaced") fs::rename(folder.write("new", contents(100)), file);
  if (change == "removed") fs::remove(file);
  CHECK_THAT(error_of_frame(*volume, 1),
             Catch::Matchers::StartsWith("cannot read " + input + ": '" + name + "' has ") &&
                 ContainsSubstring("since it was opened"));
  CHECK(bytes_in(first, *volume) == before);
  if (change == "replaced") CHECK(open_on_demand(input, options)->statistics(1).max == highest + 100);
}

TEST_CASE("A series opened by a relative path survives a change of the working folder", "[io][on-demand]") {
  const ScratchFolder folder;
  folder.write("t1.npy", counting_npy(1));
  folder.write("t2.npy", counting_npy(1, 100));
  folder.write("t3.npy", gzipped(counting_npy(1, 200)));
  const fs::path usual = fs::current_path();
  fs::current_path(folder.path());
  const auto volume = open_on_demand("t1.npy", {{"sequence", "all"}});
  fs::current_path(usual);
  CHECK(volume->statistics(1).min == 100);
  CHECK(volume->statistics(2).min == 200);
}

TEST_CASE("The hash of a series that is read on demand covers the frames that are used", "[io][on-demand]") {
  const ScratchFolder folder;
  const std::string original = counting_npy(3);
  const std::string stored = volume_hash(*open_on_demand(folder.write("a.npy", original)), std::array{1});
  const auto after_changing = [&](size_t frame) {
    std::string bytes = original;
    bytes[bytes.size() - 48 * (3 - frame)] ^= 1;
    return volume_hash_like(*open_on_demand(folder.write("b.npy", bytes)), stored);
  };
  CHECK(after_changing(0) == stored);
  CHECK(after_changing(1) != stored);
  CHECK(after_changing(2) == stored);
  CHECK(volume_hash_like(*open(folder.write("a.npy.gz", gzipped(original))), stored) == stored);
  CHECK(volume_hash_like(*open_on_demand(folder / "a.npy", {{"spacing", "2"}}), stored) != stored);
  CHECK(volume_hash_like(*open(folder.write("short.npy", counting_npy(1))), stored) != stored);
}

}  // namespace
}  // namespace isolens::test
