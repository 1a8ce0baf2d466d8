#include <catch2/catch_test_macros.hpp>

#include "gui/dialogs/file_chooser.h"
#include "gui/dialogs/read_form.h"
#include "gui/jobs/mesh_export.h"
#include "gui/jobs/render_worker.h"
#include "gui/session/surface_edits.h"
#include "io/open/open_volume.h"
#include "scene/scene_volumes.h"
#include "tests/support/scratch_folder.h"

namespace isolens::gui {

TEST_CASE("When saving, the typed name is taken as it is, with an extension", "[gui]") {
  const test::ScratchFolder scratch;
  scratch.write("bone marrow.stl");
  scratch.write("meshes/old.ply");
  FileChooser chooser({.extensions = {".ply", ".stl"}, .is_saving = true});
  chooser.go_to(scratch.path());
  chooser.suggest("scan.stl");
  CHECK(chooser.accept() == scratch / "scan.stl");

  SECTION("a longer name that exists is not chosen in its place") {
    chooser.type("bone");
    CHECK(chooser.accept() == scratch / "bone.stl");
    CHECK(chooser.completion() == "bone marrow.stl");
  }
  SECTION("the format and the extension follow each other") {
    chooser.type("level 0.5");
    chooser.set_extension(".ply");
    CHECK(chooser.typed() == "level 0.5.ply");
    chooser.type("a.STL");
    CHECK(chooser.extension() == ".stl");
    chooser.set_extension(".ply");
    CHECK(chooser.accept() == scratch / "a.ply");
  }
  SECTION("the name outlasts a change of folder, and a row gives its own") {
    chooser.type("mine");
    chooser.move_selection(1);
    CHECK_FALSE(chooser.accept());
    CHECK(chooser.accept() == scratch / "meshes/mine.stl");
    chooser.select(0);
    CHECK(chooser.typed() == "old.ply");
    chooser.type("..");
    CHECK_FALSE(chooser.accept());
    CHECK(chooser.accept() == scratch / "scan.stl");
  }
}

TEST_CASE("A folder can be the answer", "[gui]") {
  const test::ScratchFolder scratch;
  scratch.write("series/IM1");
  FileChooser chooser;
  chooser.go_to(scratch.path());
  CHECK(chooser.chosen_folder() == scratch.path());
  chooser.type("ser");
  CHECK(chooser.chosen_folder() == scratch / "series");
  chooser.type("series/IM");
  CHECK(chooser.chosen_folder() == scratch / "series");
  CHECK(folder_beside((scratch / "series/").string()) == scratch.path());
}

TEST_CASE("The form for raw voxels gives the flags that it was made from", "[gui]") {
  const ReadOptions options{{"dims", "4x5x6x2"},   {"type", "float16"},    {"endian", "big"},
                            {"header-bytes", "7"}, {"spacing", "0.5,1,2"}, {"units", "um"},
                            {"axes", "xyz"}};
  ReadForm form = ReadForm::from(options, true);
  CHECK(form.problem().empty());
  CHECK(form.options() == options);
  CHECK(form.raw_bytes() == 7 + 4 * 5 * 6 * 2 * 2);

  form.spacing = {" 2e-1 ", "", ""};
  CHECK(form.options().at("spacing") == "0.2,0.2,0.2");
  form.spacing = {};
  CHECK_FALSE(form.options().contains("spacing"));
  for (const char* wrong : {"0", "-1", "1,5", "nan", "x"}) {
    CAPTURE(wrong);
    ReadForm bad_spacing = form;
    ReadForm bad_dims = form;
    bad_spacing.spacing = {"1", "1", wrong};
    bad_dims.dims[1] = wrong;
    CHECK(bad_spacing.problem().starts_with("The spacing"));
    CHECK(bad_dims.problem().starts_with("Give the number"));
  }
}

TEST_CASE("An export is finished even if the window closes at once", "[gui]") {
  const test::ScratchFolder scratch;
  Progress progress;
  const Scene scene = make_scene(open_volume("sphere:16", progress));
  uint64_t triangles = 0;
  {
    RenderWorker worker(kernels::make_cpu_backend(), [] {});
    triangles = worker.submit([&](Pipeline& pipeline) { return pipeline.mesh(scene, 0).faces.size(); }).get();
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

TEST_CASE("A folder is tried before anything is saved in it", "[gui]") {
  namespace fs = std::filesystem;
  const test::ScratchFolder scratch;
  CHECK(why_not_writable(scratch.path()).empty());
  CHECK(fs::is_empty(scratch.path()));
  CHECK(why_not_writable(scratch / "gone") == "There is no such folder.");

  fs::create_directory(scratch / "locked");
  fs::permissions(scratch / "locked", fs::perms::owner_read | fs::perms::owner_exec);
  std::error_code error;
  if (fs::create_directory(scratch / "locked/inner", error)) SKIP("Permissions do not bind this user.");
  CHECK(why_not_writable(scratch / "locked") == "Nothing can be saved in this folder: Permission denied.");
}

TEST_CASE("A volume that is added is uncovered, whichever is the outer one", "[gui]") {
  Progress progress;
  const auto large = open_volume("sphere:16", progress, {{"spacing", "4,4,4"}});
  const auto small = open_volume("sphere:16", progress, {{"spacing", "3,3,3"}});
  for (const bool is_large_first : {true, false}) {
    Scene scene = make_scene(is_large_first ? large : small);
    add_volume_with_surfaces(scene, is_large_first ? small : large);
    CHECK(uncover_added_volume(scene));
    CHECK(scene.surfaces[is_large_first ? 0 : 1].opacity == 0.2);
    CHECK(scene.surfaces[is_large_first ? 1 : 0].opacity == 1);
  }
}

TEST_CASE("A cancelled export says so, and changes nothing", "[gui]") {
  const test::ScratchFolder scratch;
  Progress progress;
  RenderWorker worker(kernels::make_cpu_backend(), [] {});
  std::promise<void> gate;
  worker.submit([opened = gate.get_future()](Pipeline& /*pipeline*/) { opened.wait(); });
  MeshExport running(scratch.write("a.stl", "earlier"), make_scene(open_volume("sphere:16", progress)), {},
                     worker, [] {});
  running.cancel();
  gate.set_value();
  Notices notices;
  while (!running.report(notices, "export")) std::this_thread::yield();
  CHECK(notices.all().front().title == "The export was cancelled");
  CHECK(scratch.read("a.stl") == "earlier");
}

}  // namespace isolens::gui
