// Files that are read a box at a time give the voxels that loading them gives.
#include <catch2/catch_test_macros.hpp>

#include "io/open/open_volume.h"
#include "io/writers/ome_zarr.h"
#include "tests/io/fixtures.h"

namespace isolens::test {
namespace {

namespace fs = std::filesystem;

std::string box_of_last_frame(const Volume& volume, const IndexBox& box) {
  std::string bytes(box.count() * kernels::size_of(volume.type), '\0');
  volume.read_box(volume.frame_id(volume.frames - 1), box, reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

std::vector<fs::path> kept_volumes() {
  std::vector<fs::path> paths;
  for (const char* const kind :
       {"files/plain", "files/spaced", "files/placed", "files/turned", "files/frames"})
    paths.insert(paths.end(), fs::directory_iterator(kept_file(kind)), {});
  return paths;
}

TEST_CASE("A kept file that follows the view has the boxes of the loaded one", "[io][large]") {
  std::string followed;
  for (const fs::path& path : kept_volumes()) {
    CAPTURE(path);
    // Only a look at every slice tells that its three colours are equal.
    if (path.filename() == "png_rgba_u8") continue;
    const auto loaded = open(path.string());
    Progress progress;
    const auto large =
        open_volume(path.string(), progress, {{"resolution", "auto"}}, {.least_large_bytes = 8});
    if (large->follows_view) followed += " " + large->format + (fs::is_directory(path) ? "/" : "");
    REQUIRE((large->dims == loaded->dims && large->frames == loaded->frames));
    CHECK(placement_of(*large) == placement_of(*loaded));
    for (const IndexBox& box : {IndexBox{.dims = loaded->dims}, IndexBox{{2, 1, 1}, {4, 3, 2}}}) {
      if (large->type == loaded->type)
        CHECK(box_of_last_frame(*large, box) == box_of_last_frame(*loaded, box));
    }
    CHECK(large->value_at(0, {6, 3, 2}) == loaded->value_at(0, {6, 3, 2}));
  }
  for (const char* const format : {"HDF5", "TIFF", "MRC", "NRRD", "NIfTI", "NumPy", "/"})
    CHECK_THAT(followed, ContainsSubstring(format));
}

TEST_CASE("A converted file has the same values in the same places", "[io][large]") {
  const ScratchFolder folder;
  for (const fs::path& path : kept_volumes()) {
    CAPTURE(path);
    const auto source = open(path.string());
    if (source->stretch) continue;
    Progress progress;
    write_ome_zarr(*source, folder / "a.zarr", 1 << 20, progress);
    const auto store = open((folder / "a.zarr").string());
    CHECK(placement_of(*store) == placement_of(*source));
    CHECK((store->dims == source->dims && store->frames == source->frames));
    CHECK(store->units == source->units);
    if (source->slope == 1 && source->intercept == 0) CHECK(values_of(*store) == values_of(*source));
    CHECK(folder.entries() == 1);
  }
}

TEST_CASE("A conversion that is cancelled leaves the earlier store, and nothing else", "[io][large]") {
  const ScratchFolder folder;
  Progress progress;
  write_ome_zarr(*open("sphere:8"), folder / "a.zarr", 1 << 20, progress);
  progress.cancel();
  CHECK_THROWS_AS(write_ome_zarr(*open("sphere:9"), folder / "a.zarr", 1 << 20, progress), Cancelled);
  CHECK(open((folder / "a.zarr").string())->dims == glm::ivec3(8));
  CHECK(folder.entries() == 1);
}

TEST_CASE("A conversion replaces nothing but a store", "[io][large]") {
  const ScratchFolder folder;
  folder.write("a.zarr/thesis.tex", "mine");
  Progress progress;
  CHECK_THROWS_WITH(write_ome_zarr(*open("sphere:8"), folder / "a.zarr", 1 << 20, progress),
                    ContainsSubstring("only a Zarr store"));
  CHECK(folder.read("a.zarr/thesis.tex") == "mine");
}

}  // namespace
}  // namespace isolens::test
