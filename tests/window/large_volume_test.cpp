#include <catch2/catch_test_macros.hpp>

#include "io/open/open_volume.h"
#include "scene/sources.h"
#include "tests/window/running_viewer.h"
#include "tests/window/sparse_store.h"

namespace isolens::test {
namespace {

/// The store has 8 GB of voxels.
void write_store(const ScratchFolder& home) {
  for (const auto& [path, bytes] : sparse_store("work/a.zarr", 2048)) home.write(path, bytes);
}

TEST_CASE("A volume that follows the view comes to rest at the picture that a command gives", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  write_store(home);
  RunningViewer viewer(display, home, {"a.zarr", "--size", "120x90", "--level", "50", "--zoom", "9"});
  const glm::ivec2 centre = viewer.box("picture").centre();
  viewer.drag(centre, centre + glm::ivec2(30, 10));
  const Scene scene = scene_in(viewer);
  CHECK(scene.first_volume()->follows_view);
  CHECK(viewer.value("activity").empty());
  CHECK(viewer.value("counts") == "current");
}

TEST_CASE("The table of pieces closes when a volume that follows the view is opened", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  write_store(home);
  RunningViewer viewer(display, home, {"sphere:8", "--size", "120x90"});
  viewer.open_section("Clean and measure");
  viewer.click("List pieces");
  CHECK(viewer.value("pieces rows") == "1");
  display.drop_file(home / "work/a.zarr");
  viewer.wait_for("volume", "a.zarr");
  viewer.settle();
  CHECK(viewer.value("@Close table").empty());
}

TEST_CASE("A crop keeps its place at another resolution", "[window]") {
  const ScratchFolder home;
  write_store(home);
  Progress progress;
  const std::string store = (home / "work/a.zarr").string();
  Scene scene = make_scene(open_volume(store, progress));
  scene.surfaces() = {{.level = 50, .crop = {{800, 800, 800}, {1200, 1200, 1200}}}};
  reread_source(scene, scene.sources.front().id, open_volume(store, progress, {{"resolution", "1"}}));
  CHECK(scene.surfaces().front().crop == kernels::CropBox{{100, 100, 100}, {150, 150, 150}});
}

TEST_CASE("The File menu opens a URL", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home, {"sphere:8"});
  viewer.click("File");
  viewer.click("Open a URL…");
  CHECK_FALSE(viewer.value("@URL").empty());
}

TEST_CASE("A damaged chunk is shown as an error, and the picture as not sharp", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  write_store(home);
  home.write("work/a.zarr/0/8.8.8", "short");
  RunningViewer viewer(display, home, {"a.zarr", "--size", "120x90", "--level", "50", "--zoom", "9"});
  viewer.wait_for("activity", "Not sharp");
  CHECK(viewer.value("notice").find("8.8.8") != std::string::npos);
}

}  // namespace
}  // namespace isolens::test
