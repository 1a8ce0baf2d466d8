#include "gui/picture/views.h"

#include <catch2/catch_test_macros.hpp>

namespace isolens::gui {
namespace {

/// The second view lies over the first, and the picture's right fifth has none.
Scene scene_with_inset() {
  return {.views = {{.place = {0, 0, 0.8, 1}}, {.place = {0.1, 0.2, 0.4, 0.8}, .slices = {.shown = true}}},
          .width = 1000,
          .height = 400};
}

}  // namespace

TEST_CASE("A point finds the uppermost view, and its place in that view", "[gui]") {
  const Scene scene = scene_with_inset();
  CHECK(pointed_view(scene, {50, 100})->index == 0);
  const PointedView inset = pointed_view(scene, {150.5, 100}).value();
  CHECK(inset.index == 1);
  CHECK(inset.point == glm::dvec2(50.5, 20));
  CHECK(inset.alone.width == 300);
  CHECK_FALSE(inset.is_on_slices);
  CHECK(camera_rect(scene, 1) == PixelRect{100, 80, 300, 320});
  CHECK(pointed_view(scene, {300, 100})->is_on_slices);
  CHECK_FALSE(pointed_view(scene, {900, 100}));
  CHECK_FALSE(pointed_view(scene, {-0.5, 100}));
}

TEST_CASE("What is drawn over the first view goes round the views that cover it", "[gui]") {
  const Scene scene = scene_with_inset();
  size_t area = 0;
  for (const PixelRect& part : uncovered_parts(scene, camera_rect(scene, 0))) {
    CHECK(part.overlap({100, 80, 400, 320}).empty());
    area += part.area();
  }
  CHECK(area == 800 * 400 - 300 * 240);
  CHECK(uncovered_parts(scene, {120, 90, 130, 100}).empty());
}

}  // namespace isolens::gui
