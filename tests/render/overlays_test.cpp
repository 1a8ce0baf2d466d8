// The layouts of slices, and what lies over them.
#include <catch2/catch_approx.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include "render/pipeline.h"
#include "scene/colours/colour_maps.h"
#include "scene/figure/keys.h"
#include "scene/labels/label_maps.h"
#include "scene/sources.h"
#include "scene/views/framing.h"
#include "scene/views/slice_layout.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"
#include "volume/positions.h"

using namespace isolens;
using namespace isolens::testing;
using Catch::Approx;

namespace {

/// A scan whose value is x + 2y + 3z, with a label over one block of it, and on a coarser grid a map that is
/// 5 in one half, -5 in a quarter and 1 in the rest.
Scene scan_with_overlays() {
  Scene scene =
      scene_of_field(glm::ivec3(32), glm::dmat4(1), [](glm::ivec3 at) { return at.x + 2 * at.y + 3 * at.z; });
  scene.surfaces().clear();
  scene.width = 400;
  scene.height = 300;
  scene.background = {255, 255, 255};
  scene.slices().cursor = glm::ivec3(16);
  scene.slices().window = {0, 255};
  scene.view().slices = {
      .shown = true, .layout = SliceLayout::single, .shows_crosshair = false, .shows_window = false};

  const Scene labels = scene_of_field(glm::ivec3(32), glm::dmat4(1), [](glm::ivec3 at) {
    return at.x > 2 && at.x < 13 && at.y > 2 && at.y < 13 ? 7 : 0;
  });
  scene.items.add(LabelMap{.source = add_source(scene, labels.first_volume()),
                           .looks = SharedValue(LabelLooks{{{0, 7}, {.colour = Colour{0, 255, 0}}}})});
  const Scene map =
      scene_of_field(glm::ivec3(16), glm::scale(glm::dmat4(1), glm::dvec3(2)), [](glm::ivec3 at) {
        if (at.x >= 8) return 5;
        return at.y >= 8 ? -5 : 1;
      });
  scene.items.add(HeatMap{.source = add_source(scene, map.first_volume()), .range = {2, 5}, .bar = false});
  return scene;
}

bool is_grey(Colour colour) { return colour.red == colour.green && colour.green == colour.blue; }

}  // namespace

TEST_ON_BOTH_BACKENDS("Labels and a heat map lie over a slice where their voxels are", "[slices]") {
  Scene scene = scan_with_overlays();
  Pipeline pipeline(backend);
  const auto at = [&](double x, double y) {
    return pixel_at(pipeline.render(scene).download(), slice_views(scene).at(0).image_point({x, y, 16}));
  };
  CHECK(pixel_at(pipeline.render(scene).download(), {2, 100}) == scene.background);
  CHECK(is_grey(at(1, 8)));
  CHECK(at(8, 8).green > at(8, 8).red + 50);
  CHECK(at(24, 8) == map_swatch(ColourMap::hot, 1));
  CHECK(at(8, 24) == map_swatch(ColourMap::cold, 1));

  scene.label_maps().front().on_slices = LabelOverlay::outline;
  scene.heat_maps().front().shows_negative = false;
  CHECK(is_grey(at(8, 8)));
  CHECK(at(2.56, 8).green > at(2.56, 8).red + 100);
  CHECK(is_grey(at(8, 24)));
  scene.label_maps().front().shown = SharedValue(ShownLabels{.hidden = {{0, 7}}});
  scene.heat_maps().front().range = {6, 9};
  CHECK(is_grey(at(2.56, 8)));
  CHECK(is_grey(at(24, 8)));
}

TEST_ON_BOTH_BACKENDS("A heat map covers the fill of labels, but not their outlines", "[slices]") {
  Scene scene = scan_with_overlays();
  scene.heat_maps().front().range = {0.25, 0.5};
  Pipeline pipeline(backend);
  const auto at_rim = [&] {
    return pixel_at(pipeline.render(scene).download(), slice_views(scene).at(0).image_point({2.56, 8, 16}));
  };
  CHECK(at_rim() == map_swatch(ColourMap::hot, 1));
  scene.label_maps().front().on_slices = LabelOverlay::outline;
  CHECK(at_rim().green > at_rim().red + 100);
}

TEST_CASE("The bars of a heat map have its threshold and its title", "[slices]") {
  Scene scene = scan_with_overlays();
  HeatMap& heat = scene.heat_maps().front();
  heat.range = {3.1, 12};
  heat.bar = true;
  heat.name = "t";
  const std::vector<Graphic> bars = colour_bar_graphics(scene, 800);
  REQUIRE(bars.size() == 2);
  CHECK(std::ranges::count(bars[0].texts, "3.1", &Graphic::Text::text) == 1);
  CHECK(std::ranges::count(bars[1].texts, "−3.1", &Graphic::Text::text) == 1);
  CHECK(bars[0].texts.back().text == "t");
}

TEST_ON_BOTH_BACKENDS("Each view of each layout shows the voxels that it says, at any angle", "[slices]") {
  Scene scene = scan_with_overlays();
  scene.label_maps().clear();
  scene.heat_maps().clear();
  const glm::dvec4 plane(1, -2, 0.5, 10);
  scene.clip_plane = plane;
  Pipeline pipeline(backend);
  for (const auto& [layout, count] :
       {std::pair(SliceLayout::strip, 3), std::pair(SliceLayout::four_up, 3),
        std::pair(SliceLayout::single, 1), std::pair(SliceLayout::mosaic, 12)}) {
    for (const bool follows_clip : {false, true}) {
      CAPTURE(layout, follows_clip);
      scene.view().slices.layout = layout;
      scene.view().slices.follows_clip = follows_clip;
      const Image image = pipeline.render(scene).download();
      const std::vector<SliceView> views = slice_views(scene);
      REQUIRE(std::ssize(views) == count);
      CHECK(views.front().is_oblique == follows_clip);
      for (const SliceView& view : views) {
        CHECK(view.rect.overlap(view_rect(scene)).empty());
        const glm::dvec2 point =
            glm::floor(glm::dvec2(view.rect.left + view.rect.right, view.rect.top + view.rect.bottom) / 2.0) +
            2.5;
        const glm::dvec3 voxel = view.voxel_at(point);
        CHECK(pixel_at(image, point).red == Approx(glm::dot(voxel, {1, 2, 3})).margin(3));
        if (view.is_oblique && layout != SliceLayout::mosaic)
          CHECK(glm::dot(plane, glm::dvec4(voxel, 1)) == Approx(0).margin(1e-6));
      }
    }
  }
}

TEST_ON_BOTH_BACKENDS("A cap shows the voxels that it cuts", "[slices]") {
  Scene scene = scan_with_overlays();
  scene.label_maps().clear();
  scene.heat_maps().clear();
  scene.view().slices.shown = false;
  scene.items.add(Surface{.source = scene.sources.front().id, .level = 10, .colour = {255, 0, 0}});
  scene.clip_plane = {0, 1, 0, -10};
  scene.cap = scene.clean_cuts = true;
  const glm::dvec2 point = Framing(scene).image_point({20, 10, 8}).value();
  Pipeline pipeline(backend);
  CHECK_FALSE(is_grey(pixel_at(pipeline.render(scene).download(), point)));
  scene.cap_voxels = true;
  const Colour shown = pixel_at(pipeline.render(scene).download(), point);
  CHECK(is_grey(shown));
  CHECK(shown.red == Approx(20 + 2 * 10 + 3 * 8).margin(3));
}

TEST_CASE("Labels, overlays and layouts give the same pixels on the GPU", "[slices][gpu]") {
  Pipeline cuda(cuda_or_skip());
  Pipeline cpu(kernels::make_cpu_backend());
  Scene scene = scan_with_overlays();
  scene.items.add(Surface{.source = scene.sources.front().id, .level = 60, .opacity = 0.4});
  scene.items.add(Measurement{.points = {{4, 4, 16}, {20, 9, 16}, {8, 25, 16}}});
  scene.items.add(Lasso{.shape = {{{0, 0, 0}, {9, 0, 0}, {0, 9, 0}}}});
  scene.heat_maps().front().bar = true;
  scene.clip_plane = {1, 2, -0.5, -20};
  for (int way = 0; way < 32; ++way) {
    CAPTURE(way);
    scene.view().slices.layout = static_cast<SliceLayout>(1 + way % 4);
    scene.view().slices.follows_clip = (way & 4) != 0;
    scene.cap = scene.clean_cuts = scene.cap_voxels = (way & 8) != 0;
    scene.slices().in_3d = (way & 8) != 0 ? Axes::none : Axes::z;
    scene.label_maps().front().style = (way & 16) != 0 ? LabelStyle::smooth : LabelStyle::exact;
    scene.label_maps().front().on_slices = way % 3 == 0 ? LabelOverlay::outline : LabelOverlay::fill;
    CHECK((cuda.render(scene).download() == cpu.render(scene).download()));
  }
}
