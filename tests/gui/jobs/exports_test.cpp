#include <catch2/catch_test_macros.hpp>

#include "gui/jobs/mesh_export.h"
#include "gui/jobs/screenshots.h"
#include "gui/picture/render_worker.h"
#include "io/open/open_volume.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {

TEST_CASE("An export is finished even if the window closes at once", "[gui]") {
  const test::ScratchFolder scratch;
  Progress progress;
  const Scene scene = make_scene(open_volume("sphere:16", progress));
  uint64_t triangles = 0;
  {
    RenderWorker worker(kernels::make_cpu_backend(), [] {});
    triangles =
        worker.submit([&](app::Engine& engine) { return engine.pipeline().mesh(scene, 0).faces.size(); })
            .get();
    const MeshExport running(scratch / "a.stl", scene, {}, worker, [] {});
  }
  CHECK(scratch.read("a.stl").size() == 84 + 50 * triangles);
}

TEST_CASE("An STL's notice gives its size, and warns of an unknown unit", "[gui]") {
  const test::ScratchFolder scratch;
  Progress progress;
  std::string voxels(120, '\0');
  voxels.replace(25, 2, "dd");
  RenderWorker worker(kernels::make_cpu_backend(), [] {});
  MeshExport running(scratch / "a.stl",
                     make_scene(open_volume(scratch.write("a_4x5x6_uint8.raw", voxels), progress)), {},
                     worker, [] {});
  Notices notices;
  while (!running.report(notices, "export")) std::this_thread::yield();
  CHECK(notices.all().front().title.ends_with(" voxels"));
  CHECK(notices.all().front().title.starts_with("Exported 16 triangles, 1.99 × 0.99 × 0.99"));
  CHECK(notices.all().front().detail.find("a printer will take it for mm") != std::string::npos);
}

TEST_CASE("A cancelled export says so, and changes nothing", "[gui]") {
  const test::ScratchFolder scratch;
  Progress progress;
  RenderWorker worker(kernels::make_cpu_backend(), [] {});
  std::promise<void> gate;
  worker.submit([opened = gate.get_future()](app::Engine&) { opened.wait(); });
  MeshExport running(scratch.write("a.stl", "earlier"), make_scene(open_volume("sphere:16", progress)), {},
                     worker, [] {});
  running.cancel();
  gate.set_value();
  Notices notices;
  while (!running.report(notices, "export")) std::this_thread::yield();
  CHECK(notices.all().front().title == "The export was cancelled");
  CHECK(scratch.read("a.stl") == "earlier");
}

TEST_CASE("A screenshot is named after its volume", "[gui]") {
  CHECK(screenshot_stem("brain.nii.gz") == "brain");
  CHECK(screenshot_stem("scan.v2.nrrd") == "scan.v2");
  CHECK(screenshot_stem("gyroid:256:32") == "gyroid-256-32");
  CHECK(screenshot_stem("--a\nb.npy") == "a-x0ab");
  CHECK(screenshot_stem("") == "isolens");
  CHECK(screenshot_stem(std::string(99, 'a') + "é and more.npy") == std::string(99, 'a'));
}

}  // namespace isolens::gui
