#include <catch2/catch_test_macros.hpp>

#include "gui/model/file_chooser.h"
#include "gui/model/mesh_export.h"
#include "gui/model/read_form.h"
#include "gui/model/render_worker.h"
#include "io/open_volume.h"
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
