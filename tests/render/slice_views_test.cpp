#include <algorithm>
#include <array>
#include <catch2/catch_approx.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <cmath>
#include <glm/geometric.hpp>

#include "io/open/first_views.h"
#include "render/marks/slice_labels.h"
#include "render/preview.h"
#include "scene/sources.h"
#include "scene/views/slice_navigation.h"
#include "tests/render/cpu_picture.h"
#include "tests/render/scenes.h"
#include "tests/support/backends.h"
#include "volume/slice_plane.h"
#include "volume/statistics.h"

using namespace isolens;
using namespace isolens::testing;
using Catch::Approx;

namespace {

constexpr Colour magenta{255, 0, 255};
const glm::dvec3 sliced_centre(108, -196, 53);
const glm::dmat4 plain_grid{{1, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 0, 1.5, 0}, {85, -215, 26, 1}};
/// The same places: its axes run down z, along x and down y.
const glm::dmat4 turned_grid{{0, 0, -1.5, 0}, {1, 0, 0, 0}, {0, -0.5, 0, 0}, {85, -185, 71, 1}};

/// Its value is 7 less the distance from `ball_centre`, which is a voxel's centre.
Scene sliced_ball(const glm::dmat4& grid = plain_grid, glm::ivec3 dims = {40, 61, 31}) {
  Scene scene = scene_of_field(dims, grid, [&](glm::ivec3 voxel) {
    return 7 - glm::distance(glm::dvec3(grid * glm::dvec4(voxel, 1)), sliced_centre);
  });
  const Volume& volume = volume_of(scene);
  scene.width = 610;
  scene.height = 481;
  scene.samples = 1;
  scene.surfaces()[0].colour = magenta;
  scene.slices() = {.cursor = nearest_voxel(volume, voxel_position(volume, sliced_centre)),
                    .window = {-13, 7}};
  scene.view().slices = {.shown = true};
  return scene;
}

/// The centres of the pixels that are mostly `magenta`.
std::vector<glm::dvec2> contour_in(const Image& image, const SliceView& view) {
  std::vector<glm::dvec2> points;
  for (int y = view.rect.top; y < view.rect.bottom; ++y) {
    for (int x = view.rect.left; x < view.rect.right; ++x) {
      const Colour colour = pixel_at(image, {x, y});
      if (std::min(colour.red, colour.blue) - colour.green > 128) points.emplace_back(x + 0.5, y + 0.5);
    }
  }
  return points;
}

double pixels_per_unit(const Scene& scene, const SliceView& view) {
  const int axis = view.horizontal.axis;
  glm::dvec3 step(0);
  step[axis] = 1 / glm::length(glm::dvec3(volume_of(scene).index_to_world[axis]));
  return glm::distance(view.image_point(step), view.image_point(glm::dvec3(0)));
}

void check_circle(const Scene& scene, const Image& image, const SliceView& view, double radius,
                  double tolerance = 1) {
  const glm::dvec2 centre = view.image_point(voxel_position(volume_of(scene), sliced_centre));
  const double expected = radius * pixels_per_unit(scene, view);
  const std::vector<glm::dvec2> points = contour_in(image, view);
  CHECK(static_cast<double>(points.size()) > 6 * expected);
  double largest_error = 0;
  for (const glm::dvec2& point : points)
    largest_error = std::max(largest_error, std::abs(glm::distance(point, centre) - expected));
  CHECK(largest_error < tolerance);
}

}  // namespace

TEST_CASE("Planes and projections hold real values, whichever way the slope goes", "[slices]") {
  const Scene scene = scene_of_field({4, 3, 2}, glm::dmat4(1), [](glm::ivec3 voxel) {
    return voxel == glm::ivec3(0) ? NAN : voxel.x + 10.0 * voxel.y + 100.0 * voxel.z;
  });
  Volume& volume = volume_of(scene);
  CHECK(slice_plane(volume, 0, 0, 2).values == std::vector<float>{2, 12, 22, 102, 112, 122});
  CHECK(slice_plane(volume, 0, 1, 99).values == std::vector<float>{20, 21, 22, 23, 120, 121, 122, 123});
  CHECK(projected_plane(volume, 0, 0).values == std::vector<float>{3, 13, 23, 103, 113, 123});
  volume.slope = -2;
  volume.intercept = 1;
  CHECK(projected_plane(volume, 0, 1).values == std::vector<float>{-19, -1, -3, -5, -199, -201, -203, -205});
}

TEST_CASE("The first window leaves out padding and outliers, and keeps a small mask", "[slices]") {
  const auto window_of = [](auto value_at) {
    const Scene scene = scene_of_field({50, 40, 30}, glm::dmat4(1), value_at);
    return first_window(volume_of(scene), 0);
  };
  const glm::dvec2 padded = window_of([](glm::ivec3 voxel) {
    if (voxel.z < 12) return -3024.0;
    return voxel.x == 7 && voxel.y < 3 ? 1e9 + voxel.z : 20.0 * voxel.x + voxel.y / 2.0;
  });
  CHECK(padded.x == Approx(5).margin(10));
  CHECK(padded.y == Approx(995).margin(10));
  CHECK(window_of([](glm::ivec3 voxel) { return voxel.x == 3 && voxel.y < 4 ? 1 : 0; }) == glm::dvec2(0, 1));
  const glm::dvec2 flat = window_of([](glm::ivec3) { return 0; });
  CHECK(flat.x < flat.y);
}

TEST_CASE("Slice views are true in shape, value and direction, however the voxels are stored", "[slices]") {
  const bool is_medical = GENERATE(false, true);
  const Scene scene = GENERATE(sliced_ball(), sliced_ball(turned_grid, {31, 40, 61}));
  Volume& volume = volume_of(scene);
  volume.is_lps = is_medical;
  const Image image = cpu_picture(scene);
  const std::vector<SliceView> views = slice_views(scene);
  REQUIRE(views.size() == 3);
  CHECK(views[0].across.plane == (is_medical ? "Axial" : "Z"));

  // The world directions that are to the right and down.
  const std::array<glm::dmat2x3, 3> directions{
      {{{1, 0, 0}, {0, is_medical ? 1 : -1, 0}}, {{1, 0, 0}, {0, 0, -1}}, {{0, 1, 0}, {0, 0, -1}}}};
  const glm::dvec3 middle(104.5, -200, 48.5);
  for (size_t place = 0; place < views.size(); ++place) {
    const SliceView& view = views[place];
    check_circle(scene, image, view, 7);
    const glm::dvec2 centre =
        glm::dvec2(view.rect.left + view.rect.right, view.rect.top + view.rect.bottom) / 2.0;
    const glm::dvec2 ball_offset = (sliced_centre - middle) * directions[place];
    for (const glm::ivec2 step : {glm::ivec2(-30, 25), {17, -28}, {-22, -9}}) {
      const glm::ivec2 pixel = glm::ivec2(centre) + step;
      const double distance =
          glm::distance((glm::dvec2(pixel) + 0.5 - centre) / pixels_per_unit(scene, view), ball_offset);
      CHECK(pixel_at(image, pixel).green == Approx(255 * std::max(1 - distance / 20, 0.0)).margin(2));
    }
  }
}

TEST_CASE("Magnified views keep their contours on their voxels, about the point that is panned to",
          "[slices]") {
  const Scene fitted = GENERATE(sliced_ball(), sliced_ball(turned_grid, {31, 40, 61}));
  Scene scene = fitted;
  scene.surfaces()[0].level = 3;
  scene.view().slices.zoom = 3;
  scene.view().slices.pan = glm::dvec3(scene.slices().cursor) - glm::dvec3(volume_of(scene).dims - 1) / 2.0;
  const Image image = cpu_picture(scene);
  for (size_t place = 0; place < 3; ++place) {
    const SliceView view = slice_views(scene).at(place);
    const double scale = 3 * pixels_per_unit(fitted, slice_views(fitted).at(place));
    const glm::dvec2 centre =
        glm::dvec2(view.rect.left + view.rect.right, view.rect.top + view.rect.bottom) / 2.0;
    CHECK(pixels_per_unit(scene, view) == Approx(scale));
    CHECK(glm::distance(view.image_point(scene.slices().cursor), centre) < 1e-9);
    // The mesh has chords for arcs, and their sag is magnified too.
    check_circle(scene, image, view, 4, 1.5);
    const glm::ivec2 pixel = glm::ivec2(centre) + glm::ivec2(55, -40);
    const double distance = glm::distance(glm::dvec2(pixel) + 0.5, centre) / scale;
    CHECK(pixel_at(image, pixel).green == Approx(255 * (1 - distance / 20)).margin(2));
  }
}

TEST_CASE("No contour is drawn over the labels of a magnified view", "[slices]") {
  Scene scene = sliced_ball();
  scene.view().slices.zoom = 4;
  for (int step = 1; step < 60; ++step)
    scene.surfaces().push_back({.level = 7 - step / 4.0, .colour = magenta});
  const Image image = cpu_picture(scene);
  int inked = 0;
  for (const Sprite& label : slice_labels(scene)) {
    for (int i = 0; i < std::ssize(label.image.pixels); ++i) {
      if (label.image.pixels[i].alpha < 230) continue;
      ++inked;
      const Colour drawn =
          pixel_at(image, {label.x + i % label.image.width, label.y + i / label.image.width});
      REQUIRE(drawn.red == Approx(label.image.pixels[i].red).margin(30));
    }
  }
  CHECK(inked > 10);
}

TEST_CASE("A zoom holds its anchor still, a pan follows the pointer, and zooming out fits the views",
          "[slices]") {
  Scene scene = sliced_ball(turned_grid, {31, 40, 61});
  const Scene fitted = scene;
  const glm::dvec3 anchor(4, 33.5, 50);
  const auto place_in = [&](size_t view) { return slice_views(scene).at(view).image_point(anchor); };
  const std::array before{place_in(0), place_in(1), place_in(2)};
  for (const double zoom : {2.0, 1e9, 7.0}) {
    zoom_slices(scene, zoom, anchor);
    CHECK(scene.view().slices.zoom == std::min(zoom, 200.0));
    for (size_t view = 0; view < 3; ++view) CHECK(glm::distance(place_in(view), before[view]) < 1e-6);
  }
  pan_slices(scene, slice_views(scene)[1], {31, -17});
  CHECK(glm::distance(place_in(1), before[1] + glm::dvec2(31, -17)) < 1e-6);
  pan_slices(scene, slice_views(scene)[1], {1e9, 0});
  CHECK(scene.view().slices.pan.y == -20);
  zoom_slices(scene, 1 + 1e-12, {0, 0, 0});
  CHECK(scene == fitted);
}

TEST_CASE("Magnified views pan after a slice only when they would lose its line", "[slices]") {
  Scene scene = sliced_ball();
  go_to_slice(scene, 2, 99);
  centre_slices_on_cursor(scene);
  CHECK(scene.slices().cursor.z == 30);
  CHECK(scene.view().slices.pan == glm::dvec3(0));

  scene.view().slices.zoom = 8;
  scene.view().slices.pan = {-15, 0, 0};
  go_to_slice(scene, 2, 16);
  CHECK(scene.view().slices.pan == glm::dvec3(-15, 0, 0));
  go_to_slice(scene, 2, 25);
  const SliceView view = slice_views(scene)[1];
  CHECK(view.image_point(scene.slices().cursor).y == Approx(view.rect.top + view.margin).margin(1));
  CHECK(glm::dvec2(scene.view().slices.pan) == glm::dvec2(-15, 0));
  centre_slices_on_cursor(scene);
  CHECK(scene.view().slices.pan == glm::dvec3(3.5, 8, 10));
}

TEST_CASE("Slices are the way up that their volume opens", "[slices]") {
  const Scene scene = sliced_ball();
  const auto runs_down = [&](size_t place, const glm::dvec3& voxel) {
    const SliceView view = slice_views(scene).at(place);
    return view.image_point(voxel).y > view.image_point(glm::dvec3(0)).y;
  };
  volume_of(scene).suggested_view = image_stack_view;
  CHECK(runs_down(0, {0, 1, 0}));
  CHECK_FALSE(runs_down(1, {0, 0, 1}));
  volume_of(scene).suggested_view = z_down_view;
  CHECK(runs_down(1, {0, 0, 1}));
}

TEST_CASE("A tilted gantry's slices are not squared up", "[slices]") {
  glm::dmat4 sheared = plain_grid;
  sheared[1].z = 0.125;
  sheared[3].z -= 38 * 0.125;
  const Scene scene = sliced_ball(sheared);
  check_circle(scene, cpu_picture(scene), slice_views(scene).at(2), 7);
}

TEST_CASE("Contours follow the meshes: other grids, cuts and hidden surfaces", "[slices]") {
  Scene scene = sliced_ball();
  const std::vector<SliceView> views = slice_views(scene);
  add_source(scene, sliced_ball({{0, 0.7, 0, 0}, {-0.6, 0, 0, 0}, {0, 0, 0.8, 0}, {118.1, -207.2, 42.3, 1}},
                                {33, 35, 29})
                        .first_volume());
  scene.surfaces().push_back({.source = SourceId{1}, .level = 2, .colour = magenta});
  scene.surfaces()[0].visible = false;
  scene.slices().cursor.z += 2;
  Image image = cpu_picture(scene);
  check_circle(scene, image, views[0], 4);
  check_circle(scene, image, views[1], 5);

  scene.surfaces() = {{.colour = magenta, .crop = {.first = {0, 0, scene.slices().cursor.z}}}};
  image = cpu_picture(scene);
  check_circle(scene, image, views[0], std::sqrt(40.0));
  const std::vector<glm::dvec2> arc = contour_in(image, views[1]);
  REQUIRE_FALSE(arc.empty());
  CHECK(arc.back().y == Approx(views[1].image_point(scene.slices().cursor).y).margin(1.5));
}

TEST_CASE("A projection shows the greatest value wherever the cursor is, and labels are not blended",
          "[slices]") {
  Scene scene = sliced_ball();
  const SliceView view = slice_views(scene).front();
  const glm::ivec2 pixel = view.image_point(glm::dvec3(scene.slices().cursor) + glm::dvec3(3, 4, 0));
  const Colour through_ball = pixel_at(cpu_picture(scene), pixel);
  scene.slices().cursor.z = 2;
  CHECK(pixel_at(cpu_picture(scene), pixel) == Colour{0, 0, 0});
  scene.view().slices.projected = Axes::z;
  CHECK(pixel_at(cpu_picture(scene), pixel) == through_ball);

  Scene labels =
      scene_of_field({6, 5, 4}, glm::dmat4(1), [](glm::ivec3 voxel) { return voxel.x > 1 ? 9 : 0; });
  labels.surfaces() = {{.level = 9, .inside = Inside::label, .visible = false}};
  labels.slices() = {.cursor = {5, 4, 1}, .window = {0, 9}};
  labels.view().slices = {.shown = true};
  const Image image = cpu_picture(labels);
  const SliceView top = slice_views(labels).front();
  CHECK(pixel_at(image, top.image_point({1.4, 1, 1})).red == 0);
  CHECK(pixel_at(image, top.image_point({1.6, 1, 1})).red == 255);
}

TEST_ON_BOTH_BACKENDS("Slice views are the same in bands, in slabs and after any change", "[slices]") {
  Scene scene = sliced_ball(turned_grid, {31, 40, 61});
  Pipeline pipeline(backend);
  const auto check_same = [&] {
    const Image expected = cpu_picture(scene);
    CHECK((pipeline.render(scene).download() == expected));
    return expected;
  };
  const Frame first = pipeline.render(scene);
  const Image first_image = check_same();
  scene.slices().cursor += 2;
  check_same();
  scene.slices().window = {3, 3};
  check_same();
  scene.slices() = {.cursor = {9, 999, 30}, .window = {5, -20}};
  scene.view().slices = {.shown = true, .projected = Axes::y};
  check_same();
  scene.view().slices.zoom = 2.5;
  check_same();
  scene.view().slices.pan = {-2.25, 3, -6};
  check_same();
  CHECK(pipeline.runs() == PerStage<uint64_t>{1, 1, 1});
  CHECK((first.download() == first_image));
  scene.surfaces()[0].level = -5.5;
  check_same();
  scene.surfaces().push_back({.level = -5.4, .colour = {0, 200, 90}});
  scene.cap = true;
  const Image whole = check_same();

  Image joined{scene.width, scene.height};
  Pipeline(backend, 37 * scene.width).render_rows(scene, [&](const Image& rows) {
    joined.pixels.insert(joined.pixels.end(), rows.pixels.begin(), rows.pixels.end());
  });
  CHECK((joined == whole));

  for (const glm::ivec2 size : {glm::ivec2(1, 1), {7, 2}, {9, 300}, {300, 11}}) {
    scene.width = size.x;
    scene.height = size.y;
    check_same();
  }
}

TEST_ON_BOTH_BACKENDS("Contours are the same when the surface streams in slabs", "[slices]") {
  Scene scene = testing::sample_scene("gyroid:64:3");
  scene.samples = 1;
  scene.view().slices.shown = true;
  Pipeline(backend).render(scene);
  backend->trim();
  backend->memory()->set_limit(backend->memory()->take_peak() / 2);
  Pipeline pipeline(backend);
  const Frame frame = pipeline.render(scene);
  CHECK(frame.is_streamed);
  CHECK((frame.download() == cpu_picture(scene)));
}

TEST_CASE("A coarse preview keeps the slices sharp, and on their frame", "[slices]") {
  Scene scene =
      scene_of_field({90, 80, 140}, glm::dmat4(1), [](glm::ivec3 voxel) { return voxel.x % 7 + voxel.z; });
  volume_of(scene).dims.z = 70;
  volume_of(scene).frames = 2;
  volume_of(scene).set_voxels(volume_of(scene).owned_bytes());
  scene.surfaces() = {{.frame = 1, .level = 500}};
  scene.slices() = {.cursor = {40, 30, 20}, .window = {60, 150}};
  scene.view().slices = {.shown = true};
  Preview preview(kernels::make_cpu_backend());
  preview.follow(scene);
  preview.adapt({.width = scene.width, .height = scene.height, .triangles = 50'000}, 1e6);
  REQUIRE(preview.coarseness().shrink > 1);
  CHECK((preview.render(scene).download() == cpu_picture(scene)));
}
