#include <algorithm>
#include <catch2/catch_approx.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <limits>
#include <stdexcept>

#include "tests/kernels/drawing.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens::testing;
using Catch::Approx;

namespace {

Double3 ndc_of(const Viewport& viewport, size_t pixel) {
  const auto column = static_cast<int>(pixel) % viewport.width;
  const auto row = static_cast<int>(pixel) / viewport.width;
  const double side = std::min(viewport.width, viewport.height);
  return {(viewport.width - 1 - 2 * column) / side, (viewport.height - 1 - 2 * row) / side, 0};
}

double ndc_radius(const Viewport& viewport, size_t pixel) {
  return std::sqrt(dot(ndc_of(viewport, pixel), ndc_of(viewport, pixel)));
}

/// This parallel projection puts the unit sphere in front of the camera.
Projection parallel(float scale) {
  return {.x = {{scale, 0, 0}, 0}, .y = {{0, scale, 0}, 0}, .z = {{0, 0, 1}, 3}};
}

}  // namespace

TEST_ON_BOTH_BACKENDS("A sphere is round and centred at the scale of the short side", "[raster]") {
  Drawing sphere(*backend, unit_sphere(48));
  for (const auto& [width, height] :
       {std::pair(60, 120), std::pair(60, 119), std::pair(120, 60), std::pair(16, 4096)}) {
    const Viewport viewport = Viewport::whole(width, height);
    const HostFragments fragments = sphere.rasterize({.projection = parallel(0.8F)}, viewport);
    int wrong = 0;
    for (size_t pixel = 0; pixel < fragments.index.size(); ++pixel) {
      const double radius = ndc_radius(viewport, pixel);
      wrong += std::abs(radius - 0.8) > 0.003 && (fragments.index[pixel] >= 0) != (radius < 0.8) ? 1 : 0;
    }
    CHECK(wrong == 0);
  }
}

TEST_ON_BOTH_BACKENDS("In NDC +x is left and +y is up, and a clockwise face is culled", "[raster]") {
  Drawing corner(*backend, triangle_soup({{2, 1, 1}, {2, 0.4F, 1}, {1.4F, 1, 1}}));
  const Viewport viewport = Viewport::whole(8, 4);
  const HostFragments fragments = corner.rasterize({.cull_backfaces = true}, viewport);
  CHECK(fragments.index[0] == 0);
  CHECK(std::ranges::count(fragments.index, -1) == 31);
  CHECK(fragments.zbuf[1] == -1);
  CHECK(fragments.dists[1] == -1);
  CHECK(fragments.bary[1] == Float3{-1, -1, -1});
  Drawing reversed(*backend, triangle_soup({{2, 1, 1}, {1.4F, 1, 1}, {2, 0.4F, 1}}));
  CHECK(reversed.rasterize({.cull_backfaces = true}, viewport).index[0] == -1);
  CHECK(reversed.rasterize({}, viewport).index[0] == 0);
}

TEST_ON_BOTH_BACKENDS("A quad with every edge through pixel centres covers each pixel once", "[raster]") {
  // One thread, one warp and many warps draw these on the GPU.
  for (const int side : {5, 40, 300}) {
    const Viewport viewport = Viewport::whole(520, 512);
    const auto centre = [&](int column, int row) {
      return convert<float>(ndc_of(viewport, row * 520 + column)) + Float3{0, 0, 1};
    };
    const int last = 3 + side;
    Drawing quad(*backend, triangle_soup({centre(3, 3), centre(last, 3), centre(last, last), centre(3, 3),
                                          centre(3, last), centre(last, last)}));
    const std::vector<int> counts = quad.coverage_counts({}, viewport);
    std::vector<int> expected(counts.size());
    for (int row = 3; row < last; ++row) std::fill_n(expected.begin() + row * 520 + 3, side, 1);
    CHECK((counts == expected));
    const HostFragments two = quad.rasterize({}, Viewport::whole(520, 512, 1, 2));
    CHECK(std::ranges::count(two.index, -1) == std::ssize(two.index) - side * side);
  }
}

TEST_ON_BOTH_BACKENDS("A closed mesh of sub-pixel faces covers each sample an even number of times",
                      "[raster]") {
  const Viewport viewport = Viewport::whole(9, 7, 3);
  const std::vector<int> counts =
      Drawing(*backend, unit_sphere(14)).coverage_counts({.projection = perspective(4, 3, 0.1F)}, viewport);
  CHECK(std::ranges::all_of(counts, [](int count) { return count % 2 == 0; }));
  CHECK(std::ranges::count(counts, 2) > 60);

  const Viewport small = Viewport::whole(23, 19);
  const HostFragments dense =
      Drawing(*backend, unit_sphere(160)).rasterize({.projection = parallel(1)}, small);
  for (size_t pixel = 0; pixel < dense.index.size(); ++pixel) {
    if (ndc_radius(small, pixel) < 0.99)
      REQUIRE(Approx(dense.zbuf[pixel]).margin(0.01) ==
              3 - std::sqrt(1 - std::pow(ndc_radius(small, pixel), 2)));
  }
}

TEST_ON_BOTH_BACKENDS("With layers enough, a closed mesh leaves an even number of fragments", "[raster]") {
  const HostMesh mesh = extract(*backend, padded(noise({30, 24, 27}, 1), 0).voxels(), {.level = 0.5});
  Projection projection = perspective(40, 2, 1);
  projection.x.offset = -29;
  projection.y.offset = -23;
  const HostFragments fragments =
      Drawing(*backend, mesh).rasterize({.projection = projection}, Viewport::whole(19, 15, 1, max_layers));
  ptrdiff_t most = 0;
  for (auto pixel = fragments.index.begin(); pixel != fragments.index.end(); pixel += max_layers) {
    const ptrdiff_t count = max_layers - std::count(pixel, pixel + max_layers, -1);
    REQUIRE(count % 2 == 0);
    most = std::max(most, count);
  }
  CHECK(most > 12);
}

TEST_ON_BOTH_BACKENDS("Each range of a mesh or a cloud gets an image and gradients of its own", "[raster]") {
  Random random(3);
  Drawing drawing(*backend, random_faces(random, 90, 1, 2));
  const Viewport viewport = Viewport::whole(41, 27, 1, 3);
  const std::vector<IndexRange> images{{0, 35}, {35, 0}, {35, 55}};
  for (const Primitive primitive : {Primitive::triangles, Primitive::points}) {
    Batch batch{.primitive = primitive, .point_radius = 0.2F};
    drawing.bind(batch);
    const size_t slots = viewport.fragment_count();
    const OnDevice<int32_t> index(*backend, 3 * slots);
    const OnDevice<float> zbuf(*backend, 3 * slots);
    const OnDevice<float> dists(*backend, 3 * slots);
    const OnDevice<Float3> bary(*backend, 3 * slots);
    backend->run([&] {
      rasterize(*backend, batch, images, viewport, {index.data(), zbuf.data(), bary.data(), dists.data()});
    });
    const HostFragments all{.index = index.read(), .dists = dists.read()};
    std::vector<Float3> remainder = drawing.position_gradients(batch, viewport, all);
    for (size_t image = 0; image < images.size(); ++image) {
      batch.range = images[image];
      const HostFragments alone = drawing.rasterize(batch, viewport);
      CHECK(std::ranges::equal(alone.index, std::span(all.index).subspan(image * slots, slots)));
      CHECK(std::ranges::all_of(
          alone.index, [&](int32_t id) { return id < 0 || id - batch.range.first < batch.range.count; }));
      CHECK((std::ranges::max(alone.index) >= 0) == (batch.range.count > 0));
      const auto own =
          drawing.position_gradients(batch, viewport, {.index = alone.index, .dists = alone.dists});
      for (size_t vertex = 0; vertex < own.size(); ++vertex)
        remainder[vertex] = remainder[vertex] - own[vertex];
    }
    CHECK(std::ranges::all_of(remainder, [](const Float3& rest) { return dot(rest, rest) < 1e-9F; }));
  }
}

TEST_ON_BOTH_BACKENDS("A camera inside a surface sees it exactly once in each pixel", "[raster]") {
  // Edges of this octahedron run through pixel centres, and it has vertices in view, beside the camera and
  // behind it.
  const HostMesh octahedron =
      extract(*backend, make_grid({3, 3, 3}, [](Int3 voxel) { return voxel == Int3{1, 1, 1}; }).voxels(),
              {.level = 0.5});
  for (const float focal : {0.2F, 1.0F, 4000.0F}) {
    for (const float distance : {-1.0F, -0.8F, -1.2F}) {
      Projection projection = perspective(distance, focal, 0.001F);
      projection.x.offset = projection.y.offset = -focal;
      const std::vector<int> counts =
          Drawing(*backend, octahedron).coverage_counts({.projection = projection}, Viewport::whole(75, 67));
      CHECK(std::ranges::count(counts, 1) == 75 * 67);
    }
  }
  const std::vector<int> counts =
      Drawing(*backend, unit_sphere(8))
          .coverage_counts({.projection = perspective(-0.3F, 0.05F, 0)}, Viewport::whole(33, 21));
  CHECK(std::ranges::count(counts, 1) == 33 * 21);
}

TEST_ON_BOTH_BACKENDS("A floor that passes the camera is clipped at the near plane", "[raster]") {
  Drawing floor(*backend, triangle_soup({{-900, -1, -50}, {900, -1, -50}, {0, -1, 900}}));
  const Viewport viewport = Viewport::whole(90, 70);
  const HostFragments fragments = floor.rasterize({.projection = perspective(0, 1, 2)}, viewport);
  for (size_t pixel = 0; pixel < fragments.index.size(); ++pixel) {
    const double depth = -1 / ndc_of(viewport, pixel).y;
    if (std::abs(depth - 2) < 1e-6) continue;
    REQUIRE(fragments.zbuf[pixel] == Approx(depth > 2 ? depth : -1).epsilon(1e-4));
    if (depth > 2) REQUIRE(dot(fragments.bary[pixel], {-50, -50, 900}) == Approx(depth).margin(1e-3));
  }
}

TEST_ON_BOTH_BACKENDS("Faces seen edge-on or with vertices that are not finite give no NaN", "[raster]") {
  Random random(1);
  std::vector<Float3> corners;
  for (int face = 0; face < 3000; ++face) {
    const Float3 from{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(1, 2)};
    const Float3 step{random.uniform(-1, 1), random.uniform(-1, 1), 0};
    corners.insert(corners.end(), {from, from + step, from + step * random.uniform(0, 1) + Float3{0, 0, 1}});
  }
  for (const float bad : {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
    corners.insert(corners.end(), {{0, 0, 1}, {1, 0, 1}, {0, bad, 1}, {0, 0, 1}, {1, 0, 1}, {0, 1, bad}});
  }
  const HostFragments fragments =
      Drawing(*backend, triangle_soup(corners))
          .rasterize({.projection = {.perspective_correct = true}}, Viewport::whole(97, 61));
  int hits = 0;
  for (size_t pixel = 0; pixel < fragments.index.size(); ++pixel) {
    if (fragments.index[pixel] < 0) continue;
    ++hits;
    REQUIRE(fragments.index[pixel] < 3000);
    REQUIRE((fragments.zbuf[pixel] >= 1 && fragments.zbuf[pixel] <= 3));
    REQUIRE(is_finite(fragments.dists[pixel] + dot(fragments.bary[pixel], {1, 1, 1})));
  }
  CHECK(hits > 0);
  const auto gradients = Drawing(*backend, triangle_soup(corners))
                             .position_gradients({.projection = {.perspective_correct = true}},
                                                 Viewport::whole(97, 61), fragments);
  CHECK(std::ranges::all_of(gradients,
                            [](const Float3& gradient) { return is_finite(dot(gradient, {1, 1, 1})); }));
}

TEST_ON_BOTH_BACKENDS("The nearest of many large faces wins, and the first of equals", "[raster]") {
  // These are more than the GPU's queue of large faces holds.
  std::vector<Float3> corners;
  for (int face = 0; face < 70000; ++face) {
    const float depth = face == 69990 || face == 69995 ? 1.0F : 2.0F;
    corners.insert(corners.end(), {{-300, -200, depth}, {300, -200, depth}, {0, 400, depth}});
  }
  const HostFragments fragments =
      Drawing(*backend, triangle_soup(corners)).rasterize({}, Viewport::whole(7, 5));
  CHECK(std::ranges::count(fragments.index, 69990) == 35);
}

TEST_ON_BOTH_BACKENDS("Each point is a disc of its own radius, and none behind the camera is drawn",
                      "[raster]") {
  const std::vector<Float3> centres{{0.5F, 0.1F, 2}, {0.2F, 0, 3}, {0, 0, -1}, {900, 0, 4}};
  const std::vector<float> radii{0.21F, 0.63F, 5, 899.3F};
  const Viewport viewport = Viewport::whole(150, 71);
  const HostFragments fragments =
      Drawing(*backend, {.positions = centres}, radii).rasterize({.primitive = Primitive::points}, viewport);
  for (size_t pixel = 0; pixel < fragments.index.size(); ++pixel) {
    const auto squared_distance = [&](int point) {
      const Double3 gap = ndc_of(viewport, pixel) - Double3{centres[point].x, centres[point].y, 0};
      return dot(gap, gap);
    };
    int nearest = -1;
    for (const int point : {3, 1, 0})
      nearest = squared_distance(point) < radii[point] * radii[point] ? point : nearest;
    REQUIRE(fragments.index[pixel] == nearest);
    if (nearest >= 0) REQUIRE(fragments.dists[pixel] == Approx(squared_distance(nearest)).margin(1e-6));
  }
}

TEST_ON_BOTH_BACKENDS("A rectangle of an image has the image's own fragments", "[raster]") {
  Drawing sphere(*backend, unit_sphere(12));
  for (const Primitive primitive : {Primitive::triangles, Primitive::points}) {
    const Batch batch{
        .primitive = primitive, .projection = perspective(1.1F, 0.5F, 0.15F), .point_radius = 0.1F};
    const HostFragments whole = sphere.rasterize(batch, Viewport::whole(203, 151, 2));
    const PixelRect rect{37, 59, 170, 140};
    const HostFragments part = sphere.rasterize(batch, {203, 151, rect, 2});
    size_t different = 0;
    for (int i = 0; i < std::ssize(part.index); ++i) {
      const int row = i / rect.width();
      const int same =
          (row / rect.height() * 151 + row % rect.height() + rect.top) * 203 + i % rect.width() + rect.left;
      different += part.index[i] != whole.index[same] || part.zbuf[i] != whole.zbuf[same] ||
                           part.dists[i] != whole.dists[same]
                       ? 1
                       : 0;
    }
    CHECK(different == 0);
    CHECK(std::ranges::count(part.index, -1) < std::ssize(part.index) / 2);
  }
}

TEST_ON_BOTH_BACKENDS("Sizes, counts and radii out of range are refused", "[raster]") {
  Drawing nothing(*backend, {});
  CHECK(nothing.rasterize({}, Viewport::whole(2, 1)).index == std::vector{-1, -1});
  CHECK_THROWS_AS(nothing.rasterize({}, Viewport::whole(0, 1)), std::invalid_argument);
  CHECK_THROWS_AS(nothing.rasterize({}, Viewport::whole(max_image_side + 1, 1)), std::invalid_argument);
  CHECK_THROWS_AS(nothing.rasterize({}, Viewport::whole(2, 1, max_samples + 1)), std::invalid_argument);
  CHECK_THROWS_AS(nothing.rasterize({}, {2, 1, {0, 0, 3, 1}}), std::invalid_argument);
  CHECK_THROWS_WITH(nothing.rasterize({}, Viewport::whole(2, 1, 1, 151)),
                    "the number of layers must be from 1 to 150");
  CHECK_THROWS_WITH(nothing.rasterize({.blur_radius = -1}, Viewport::whole(2, 1)),
                    "the blur radius must be finite, and 0 or more");
}
