#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "io/writers/write_mesh.h"
#include "render/pipeline.h"
#include "tests/support/tested_program.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Matchers::StartsWith;

/// An anatomical 4x5x6 volume whose bright voxels reach its border.
std::string scan() {
  std::string voxels(120, '\0');
  voxels.replace(0, 7, 7, 'd');
  return "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 5 6\nspace: LPS\n"
         "space directions: (1,0,0) (0,2,0) (0,0,3)\nencoding: raw\n\n" +
         voxels;
}

/// What the file should hold, worked out with no window.
std::string mesh_file(const Scene& scene, const std::string& name, const MeshOptions& options) {
  const ScratchFolder folder;
  Progress progress;
  write_mesh(folder / name, scene, {Pipeline(kernels::make_cpu_backend()).mesh(scene, 0, true)}, options,
             progress);
  return folder.read(name);
}

}  // namespace

TEST_CASE("The window exports the mesh as asked, and replaces no file unasked", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string input = home.write("work/my scan.nrrd", scan());
  RunningViewer viewer(display, home, {input, "--size", "120x90"});
  Scene scene = scene_of(input, {120, 90});
  scene.cap = true;

  viewer.press("e", "Control_L");
  CHECK(viewer.value("typing") == "my scan.ply");
  for (const char* control : {"STL", "RAS", "Export"}) viewer.click(control);
  CHECK(viewer.value("notice").ends_with(" mm: " + as_program_spells(home / "work/my scan.stl") +
                                         "; the mesh is closed, as a print needs"));
  CHECK(home.read("work/my scan.stl") == mesh_file(scene, "a.stl", {.space = AnatomicalSpace::ras}));

  viewer.press("e", "Control_L");
  viewer.type("open");
  viewer.click("Close at the borders");
  viewer.click("Export");
  CHECK(viewer.value("notice").ends_with("the surface is open, so it cannot be printed as it is"));
  scene.cap = false;

  home.write("work/cloud.vtp", "earlier");
  viewer.press("Escape");
  viewer.press("e", "Control_L");
  viewer.type("cloud.vtp");
  CHECK(viewer.value("format") == "VTP");
  viewer.click("Points only");
  viewer.click("LPS");
  viewer.press("Return");
  viewer.press("Return");
  CHECK(viewer.value("question") == "“cloud.vtp” exists. Replace it?");
  viewer.click("Keep");
  CHECK(home.read("work/cloud.vtp") == "earlier");
  viewer.click("Export");
  viewer.click("Replace");
  CHECK_THAT(viewer.value("notice"), StartsWith("Exported "));
  CHECK(home.read("work/cloud.vtp") == mesh_file(scene, "a.vtp", {.points = true}));

  // Wine does not show a broken link to the program.
  if (tests_windows_program()) return;
  std::filesystem::create_symlink("/dev/null/lost.ply", home / "work/lost.ply");
  viewer.press("Escape");
  viewer.press("e", "Control_L");
  viewer.type("lost.ply");
  viewer.press("Return");
  viewer.press("Return", "Control_L");
  CHECK_THAT(viewer.value("notice"), StartsWith("No mesh was exported: cannot write "));
}

}  // namespace isolens::test
