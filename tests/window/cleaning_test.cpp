#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include <glm/geometric.hpp>

#include "scene/views/framing.h"
#include "tests/window/running_viewer.h"

namespace isolens::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;

/// A block that reaches the border, a smaller one, and a speck, in voxels of 1 x 2 x 1 mm.
std::string blocks() {
  std::string voxels;
  for (int i = 0; i < 30 * 7 * 14; ++i) {
    const glm::ivec3 at(i % 30, i / 30 % 7, i / 210);
    const bool is_block =
        at.y > 1 && at.y < 5 && at.z > 2 && at.z < 11 && (at.x < 12 || (at.x > 17 && at.x < 24));
    voxels += is_block || at == glm::ivec3(27, 3, 7) ? '\2' : '\0';
  }
  return "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 30 7 14\nspace: LPS\n"
         "space directions: (1,0,0) (0,2,0) (0,0,1)\nencoding: raw\n\n" +
         voxels;
}

}  // namespace

TEST_CASE("Fit takes the colours' range from the pieces that are shown", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  RunningViewer viewer(display, home,
                       {home.write("blocks.nrrd", blocks()), "--level", "1", "--keep", "nearest",
                        "--keep-point", "27,6,7", "--colour-by", "height", "--size", "120x90"});
  viewer.open_section("Look");
  viewer.click("Fit");
  CHECK(viewer.number("Colour low") == 6.5);
  CHECK(viewer.number("Colour high") == 7.5);
}

TEST_CASE("The window cleans a surface, measures it, and saves the measures", "[window]") {
  VirtualDisplay display;
  const ScratchFolder home;
  const std::string input = home.write("work/blocks.nrrd", blocks());
  RunningViewer viewer(display, home, {input, "--level", "1", "--size", "320x200"});
  Scene scene = scene_of(input, {320, 200});
  scene.surfaces().at(0).level = 1;
  scene.surfaces()[0].inside = Inside::above;
  const auto click_at = [&](const glm::dvec3& world) {
    const Box picture = viewer.box("picture");
    scene.camera() = viewer.camera();
    const glm::dvec2 share = Framing(scene).image_point(world).value() / glm::dvec2(320, 200);
    const glm::ivec2 point = picture.corner + glm::ivec2(share * glm::dvec2(picture.size));
    viewer.drag(point, point);
  };

  CHECK(viewer.value("measures").empty());
  viewer.open_section("Clean and measure");
  viewer.wait_for("measured Pieces", "3");
  CHECK(viewer.value("measured Volume") == "The surface is open.");
  viewer.click("Cap it");
  viewer.enter_value("Hide dust", "3");
  scene.cap = true;
  scene.surfaces()[0].pieces.min_size = 3;
  viewer.wait_for("measured Pieces", "2");
  CHECK((viewer.screenshot() == render(scene)));

  viewer.press("Escape");
  viewer.click("Clicked");
  const Camera before = viewer.camera();
  const glm::ivec2 middle = viewer.box("picture").centre();
  viewer.drag(middle, middle + glm::ivec2(30, 0));
  CHECK(viewer.camera() != before);
  CHECK(viewer.value("measured Pieces") == "2");
  click_at({20.5, 3, 6.5});
  viewer.wait_for("measured Pieces", "1");
  // A box of 6 x 3 x 8 voxels, less an eighth of one along each edge, and less 5/48 at each corner.
  CHECK(viewer.number("measured Volume") ==
        Catch::Approx(2 * (144 - 4 * 14 / 8.0 - 8 * 5 / 48.0)).epsilon(1e-4));

  // F frames the one piece that is left.
  viewer.press("f");
  CHECK(glm::distance(bounding_sphere(scene).centre + viewer.camera().pan, {20.5, 6, 6.5}) < 0.01);

  viewer.click("Distance");
  click_at({19, 3, 4});
  click_at({22, 3, 8});
  viewer.reveal("Clear Length 1");
  CHECK(viewer.number("measured Length 1") == Catch::Approx(5).margin(0.3));
  viewer.click("Save totals");
  viewer.click("Save");
  CHECK_THAT(viewer.value("notice"), StartsWith("Saved the measures"));
  CHECK_THAT(home.read("work/blocks-measures.csv"),
             ContainsSubstring("\n1,blocks.nrrd,0,above,1,1,") && ContainsSubstring("\nruler,blocks.nrrd,"));
}

}  // namespace isolens::test
