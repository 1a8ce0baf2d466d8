// The rasterizer against one that casts each pixel's ray at every face, in doubles, and against PyTorch3D.
#include <algorithm>
#include <array>
#include <limits>

#include "tests/kernels/drawing.h"
#include "tests/kernels/reference_files.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens::testing;

namespace {

struct NaiveHit {
  Double3 bary;
  double depth;
  /// To the nearest edge in NDC; negative outside.
  double margin;
  bool is_culled;
};

NaiveHit naive_hit(const HostMesh& mesh, const Batch& batch, const Viewport& viewport, int face, int pixel) {
  const Projection& projection = batch.projection;
  const double side = std::min(viewport.width, viewport.height);
  const int row = pixel / viewport.width;
  const Double3 ray{(viewport.width - 1 - 2 * (pixel % viewport.width)) / side,
                    (viewport.height - 1 - 2 * row) / side, 1};
  std::array<Double3, 3> corners{};
  Double3 depths{};
  for (int i = 0; i < 3; ++i) {
    const Float3 position = mesh.positions[component(mesh.faces[face], i)];
    const double depth = projection.z(position);
    depths = depths + along(i, depth);
    corners[i] = Double3{projection.x(position), projection.y(position), projection.w(position)} *
                 ((projection.perspective_correct ? depth : 1.0) / projection.w(position));
  }
  const double determinant = dot(corners[0], cross(corners[1], corners[2]));
  NaiveHit hit{.margin = std::numeric_limits<double>::infinity(),
               .is_culled = batch.cull_backfaces && determinant > 0};
  for (int i = 0; i < 3; ++i) {
    const Double3 line = cross(corners[(i + 1) % 3], corners[(i + 2) % 3]) * (1 / determinant);
    hit.bary = hit.bary + along(i, dot(line, ray));
    hit.margin = std::min(hit.margin, dot(line, ray) / std::hypot(line.x, line.y));
  }
  hit.bary = hit.bary * (1 / dot(hit.bary, {1, 1, 1}));
  hit.depth = dot(hit.bary, depths);
  return hit;
}

/// Near an edge, the near plane or a tie either answer is right; anywhere else there is one.
void check_against_naive(Backend& backend, const HostMesh& mesh, const Batch& batch,
                         const Viewport& viewport) {
  const HostFragments fragments = Drawing(backend, mesh).rasterize(batch, viewport);
  const double slack = 2.0 / std::min(viewport.width, viewport.height) / 128;
  const double near_plane = batch.projection.near_plane;
  int wrong_faces = 0;
  int wrong_values = 0;
  int hits = 0;
  for (int pixel = 0; pixel < std::ssize(fragments.index); ++pixel) {
    const int found = fragments.index[pixel];
    const double depth = found >= 0 ? fragments.zbuf[pixel] : std::numeric_limits<double>::infinity();
    for (int face = 0; face < std::ssize(mesh.faces); ++face) {
      const NaiveHit hit = naive_hit(mesh, batch, viewport, face, pixel);
      if (face != found) {
        wrong_faces +=
            !hit.is_culled && hit.margin > slack && hit.depth > near_plane + 1e-3 && hit.depth < depth - 1e-3
                ? 1
                : 0;
        continue;
      }
      ++hits;
      wrong_faces += hit.is_culled || hit.margin < -slack || depth < near_plane ? 1 : 0;
      if (hit.margin < slack) continue;
      const Double3 bary_error = convert<double>(fragments.bary[pixel]) - hit.bary;
      const double distance_error = std::abs(std::sqrt(-fragments.dists[pixel]) - hit.margin);
      wrong_values +=
          std::abs(depth - hit.depth) < 1e-3 && dot(bary_error, bary_error) < 1e-6 && distance_error < 1e-3
              ? 0
              : 1;
    }
  }
  CHECK(hits > 0);
  CHECK(wrong_faces == 0);
  CHECK(wrong_values == 0);
}

HostMesh random_faces(Random& random, int count, float spread, float largest_face) {
  std::vector<Float3> corners;
  for (int face = 0; face < count; ++face) {
    const Float3 centre{random.uniform(-spread, spread), random.uniform(-spread, spread),
                        random.uniform(1, 3)};
    const float size = largest_face * random.uniform(0.05F, 1) * random.uniform(0.05F, 1);
    for (int i = 0; i < 3; ++i)
      corners.push_back(centre +
                        Float3{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)} * size);
  }
  return triangle_soup(corners);
}

/// By the reference folder's tolerances. The first layer of a case with any K is what K = 1 gives.
void check_first_layer(const HostFragments& found, const std::map<std::string, ReferenceArray>& arrays,
                       const char* index_name, const std::vector<bool>& may_differ) {
  const auto indices = arrays.at(index_name).as<int32_t>();
  const size_t layers = indices.size() / found.index.size();
  size_t different = 0;
  for (size_t pixel = 0; pixel < found.index.size(); ++pixel) {
    if (found.index[pixel] == indices[pixel * layers]) continue;
    ++different;
    CHECK((may_differ[pixel] ||
           std::abs(found.zbuf[pixel] - arrays.at("zbuf").as<float>()[pixel * layers]) < 1e-5F));
  }
  CHECK(different * 100 <= found.index.size());

  const auto check_values = [&](const char* name, const float* values, size_t channels) {
    const auto expected = arrays.at(name).as<float>();
    float magnitude = 0;
    float worst = 0;
    for (const float value : expected) magnitude = std::max(magnitude, std::abs(value));
    for (size_t i = 0; i < found.index.size() * channels; ++i) {
      const size_t first_layer = i / channels * layers;
      if (found.index[i / channels] != indices[first_layer]) continue;
      worst = larger(worst, std::abs(values[i] - expected[first_layer * channels + i % channels]));
    }
    CAPTURE(name);
    CHECK(worst <= 1e-4F * magnitude);
  };
  check_values("zbuf", found.zbuf.data(), 1);
  check_values("dists", found.dists.data(), 1);
  if (!found.bary.empty()) check_values("bary", &found.bary.front().x, 3);
}

Viewport viewport_of(const ReferenceArray& array) {
  return Viewport::whole(array.shape.at(1), array.shape.at(0));
}

}  // namespace

TEST_ON_BOTH_BACKENDS("Random faces agree with the naive rasterizer", "[raster]") {
  for (int seed = 0; seed < 36; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Batch batch{.cull_backfaces = random.coin()};
    // In NDC, flat and then in perspective; then homogeneous. The larger faces pass the camera.
    batch.projection = seed % 3 == 2 ? perspective(0, 1.5F, 0.2F)
                                     : Projection{.near_plane = 0.2F, .perspective_correct = seed % 3 == 1};
    const HostMesh mesh = random_faces(random, 40, 1.5F, seed % 2 == 0 ? 1 : 7);
    check_against_naive(*backend, mesh, batch,
                        Viewport::whole(random.between(20, 190), random.between(20, 150)));
  }
}

TEST_ON_BOTH_BACKENDS("One column of 4096 pixels agrees with the naive rasterizer", "[raster]") {
  const Projection stretched{.x = {{300, 0, 0}, 0}, .y = {{0, 3500, 0}, 0}, .z = {{0, 0, 1}, 3}};
  check_against_naive(*backend, unit_sphere(6), {.projection = stretched}, Viewport::whole(1, 4096));
}

TEST_ON_BOTH_BACKENDS("Among 50000 faces in 8x8 pixels the true nearest is found", "[raster]") {
  Random random(1);
  check_against_naive(*backend, random_faces(random, 50000, 0.8F, 0.6F), {}, Viewport::whole(9, 8));
}

TEST_ON_BOTH_BACKENDS("The nearest faces are PyTorch3D's", "[raster][reference]") {
  int cases = 0;
  for (const auto& path : reference_files("mesh_")) {
    CAPTURE(path);
    const auto arrays = read_reference(path);
    if (arrays.at("blur_radius").as<float>().at(0) != 0) continue;
    ++cases;
    const HostMesh mesh = triangle_soup(arrays.at("face_verts").as<Float3>());
    const Batch batch{
        .projection = {.perspective_correct = arrays.at("perspective_correct").as<int>().at(0) != 0},
        .cull_backfaces = arrays.at("cull_backfaces").as<int>().at(0) != 0};
    const Viewport viewport = viewport_of(arrays.at("zbuf"));
    std::vector<bool> is_near_edge(viewport.rect.area());
    for (int pixel = 0; pixel < std::ssize(is_near_edge); ++pixel) {
      for (int face = 0; face < std::ssize(mesh.faces); ++face) {
        const double pixels = naive_hit(mesh, batch, viewport, face, pixel).margin *
                              std::min(viewport.width, viewport.height) / 2;
        if (std::abs(pixels) < 1.0 / 128) is_near_edge[pixel] = true;
      }
    }
    check_first_layer(Drawing(*backend, mesh).rasterize(batch, viewport), arrays, "pix_to_face",
                      is_near_edge);
  }
  if (cases == 0) SKIP("every mesh case has a blur");
}

TEST_ON_BOTH_BACKENDS("The nearest points are PyTorch3D's", "[raster][reference]") {
  for (const auto& path : reference_files("points_")) {
    CAPTURE(path);
    const auto arrays = read_reference(path);
    const auto centres = arrays.at("points").as<Float3>();
    const auto radii = arrays.at("radius").as<float>();
    const Viewport viewport = viewport_of(arrays.at("zbuf"));
    const double scale = std::min(viewport.width, viewport.height) / 2.0;
    std::vector<bool> is_near_rim(viewport.rect.area());
    for (int pixel = 0; pixel < std::ssize(is_near_rim); ++pixel) {
      const int row = pixel / viewport.width;
      for (size_t point = 0; point < centres.size(); ++point) {
        const double distance =
            std::hypot((viewport.width - 1) / 2.0 - pixel % viewport.width - centres[point].x * scale,
                       (viewport.height - 1) / 2.0 - row - centres[point].y * scale);
        if (std::abs(distance - radii[point] * scale) < 1.0 / 128) is_near_rim[pixel] = true;
      }
    }
    check_first_layer(Drawing(*backend, {.positions = centres}, radii)
                          .rasterize({.primitive = Primitive::points}, viewport),
                      arrays, "idx", is_near_rim);
  }
}
