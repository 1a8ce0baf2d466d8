// The rasterizer against one that casts each pixel's ray at every face, in doubles, and against PyTorch3D.
#include <algorithm>
#include <array>
#include <limits>
#include <set>

#include "tests/kernels/drawing.h"
#include "tests/kernels/reference_files.h"
#include "tests/support/backends.h"
#include "tests/support/repeatable.h"

using namespace isolens::testing;

namespace {

struct NaiveHit {
  Double3 bary;
  double depth;
  /// This is the distance in NDC to the nearest edge, and is negative outside. Outside a face that passes the
  /// camera it is only a bound.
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
  if (batch.clip_barycentric) {
    hit.bary = {std::max(hit.bary.x, 0.0), std::max(hit.bary.y, 0.0), std::max(hit.bary.z, 0.0)};
    hit.bary = hit.bary * (1 / dot(hit.bary, {1, 1, 1}));
  }
  if (hit.margin < 0 && corners[0].z > 0 && corners[1].z > 0 && corners[2].z > 0) {
    hit.margin = -std::numeric_limits<double>::infinity();
    for (int i = 0; i < 3; ++i) {
      const Double3 from = corners[i] * (1 / corners[i].z);
      const Double3 edge = corners[(i + 1) % 3] * (1 / corners[(i + 1) % 3].z) - from;
      const Double3 gap = ray - from - edge * std::clamp(dot(ray - from, edge) / dot(edge, edge), 0.0, 1.0);
      hit.margin = std::max(hit.margin, -std::sqrt(dot(gap, gap)));
    }
  }
  hit.depth = dot(hit.bary, depths);
  return hit;
}

bool has_naive_values(const HostFragments& fragments, size_t slot, const NaiveHit& hit) {
  const Double3 bary_error = convert<double>(fragments.bary[slot]) - hit.bary;
  const double distance = std::copysign(std::sqrt(std::abs(fragments.dists[slot])), -fragments.dists[slot]);
  // Far outside a thin face, barycentrics are large and so are their errors.
  const double scale = dot(hit.bary, hit.bary) + 1;
  return std::abs(fragments.zbuf[slot] - hit.depth) < 1e-3 * scale &&
         dot(bary_error, bary_error) < 1e-6 * scale * scale && std::abs(distance - hit.margin) < 1e-3;
}

/// Near an edge, the near plane or a tie either answer is right; anywhere else there is one.
void check_against_naive(Backend& backend, const HostMesh& mesh, const Batch& batch,
                         const Viewport& viewport) {
  const HostFragments fragments = Drawing(backend, mesh).rasterize(batch, viewport);
  const double slack = 2.0 / std::min(viewport.width, viewport.height) / 128;
  const double blur = std::sqrt(batch.blur_radius);
  const double near_plane = batch.projection.near_plane;
  int wrong_faces = 0;
  int wrong_values = 0;
  int wrong_orders = 0;
  for (size_t first = 0; first < fragments.index.size(); first += viewport.layers) {
    const auto found = std::span(fragments.index).subspan(first, viewport.layers);
    const auto order = [&](size_t slot) {
      return std::pair(
          fragments.index[slot] >= 0 ? fragments.zbuf[slot] : std::numeric_limits<float>::infinity(),
          fragments.index[slot]);
    };
    const size_t last = first + found.size() - 1;
    for (size_t slot = first; slot < last; ++slot)
      wrong_orders += fragments.index[slot + 1] >= 0 && order(slot) >= order(slot + 1) ? 1 : 0;
    for (int face = 0; face < std::ssize(mesh.faces); ++face) {
      const NaiveHit hit = naive_hit(mesh, batch, viewport, face, static_cast<int>(first / found.size()));
      const size_t slot = first + (std::ranges::find(found, face) - found.begin());
      const double doubt = 1e-3 * (dot(hit.bary, hit.bary) + 1);
      if (slot > last) {
        wrong_faces += !hit.is_culled && hit.margin + blur > slack && hit.depth > near_plane + doubt &&
                               hit.depth < order(last).first - doubt
                           ? 1
                           : 0;
        continue;
      }
      wrong_faces += hit.is_culled || hit.margin + blur < -slack || fragments.zbuf[slot] < near_plane ? 1 : 0;
      wrong_values += std::abs(hit.margin) < slack || has_naive_values(fragments, slot, hit) ? 0 : 1;
    }
  }
  CHECK(std::ranges::max(fragments.index) >= 0);
  CHECK(wrong_faces == 0);
  CHECK(wrong_values == 0);
  CHECK(wrong_orders == 0);
}

using Arrays = std::map<std::string, ReferenceArray>;

HostFragments reference_fragments(const Arrays& arrays, const char* index_name, const std::string& prefix) {
  return {arrays.at(index_name).as<int32_t>(), arrays.at(prefix + "zbuf").as<float>(),
          arrays.contains("bary") ? arrays.at(prefix + "bary").as<Float3>() : std::vector<Float3>(),
          arrays.at(prefix + "dists").as<float>()};
}

/// The tolerances are those of the reference folder.
void check_fragments(HostFragments found, const HostFragments& expected,
                     const std::vector<bool>& may_differ) {
  const size_t layers = expected.index.size() / may_differ.size();
  std::set<size_t> different;
  for (size_t slot = 0; slot < found.index.size(); ++slot) {
    if (found.index[slot] == expected.index[slot]) continue;
    different.insert(slot / layers);
    CHECK((may_differ[slot / layers] || std::abs(found.zbuf[slot] - expected.zbuf[slot]) < 1e-5F));
    found.zbuf[slot] = expected.zbuf[slot];
    found.dists[slot] = expected.dists[slot];
    if (!found.bary.empty()) found.bary[slot] = expected.bary[slot];
  }
  CHECK(different.size() * 100 <= may_differ.size());
  CHECK(relative_error(found.zbuf, expected.zbuf) <= 1e-4);
  CHECK(relative_error(found.dists, expected.dists) <= 1e-4);
  CHECK(relative_error(as_floats(found.bary), as_floats(expected.bary)) <= 1e-4);
}

Viewport viewport_of(const ReferenceArray& array) {
  return Viewport::whole(array.shape.at(1), array.shape.at(0), 1, array.shape.at(2));
}

}  // namespace

TEST_ON_BOTH_BACKENDS("Random faces agree with the naive rasterizer", "[raster]") {
  for (int seed = 0; seed < 36; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Batch batch{.cull_backfaces = random.coin()};
    // The seeds take turns: NDC, NDC with perspective correction, and a camera, which the larger faces pass.
    batch.projection = seed % 3 == 2 ? perspective(0, 1.5F, 0.2F)
                                     : Projection{.near_plane = 0.2F, .perspective_correct = seed % 3 == 1};
    const HostMesh mesh = random_faces(random, 40, 1.5F, seed % 2 == 0 ? 1 : 7);
    check_against_naive(*backend, mesh, batch,
                        Viewport::whole(random.between(20, 190), random.between(20, 150)));
  }
}

TEST_ON_BOTH_BACKENDS("Any K, blur and flags agree with the naive rasterizer", "[raster]") {
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Batch batch{.cull_backfaces = random.coin(),
                .blur_radius = seed % 4 == 0 ? 0 : random.uniform(0, 0.02F),
                .clip_barycentric = random.coin()};
    batch.projection = seed % 3 == 2 ? perspective(2, 3, 0.2F)
                                     : Projection{.z = {{0, 0, 1}, 2}, .perspective_correct = seed % 3 == 1};
    HostMesh mesh = random_faces(random, 60, 1, 2);
    // This vertex lies far beyond the guard band.
    mesh.positions[0].x = 1e4F;
    const int layers = seed % 10 == 9 ? max_layers : random.between(1, 12);
    const int width = random.between(10, 150);
    check_against_naive(*backend, mesh, batch, Viewport::whole(width, random.between(10, 80), 1, layers));
  }
}

TEST_ON_BOTH_BACKENDS("One column of 4096 pixels agrees with the naive rasterizer", "[raster]") {
  const Projection stretched{.x = {{300, 0, 0}, 0}, .y = {{0, 3500, 0}, 0}, .z = {{0, 0, 1}, 3}};
  check_against_naive(*backend, unit_sphere(6), {.projection = stretched}, Viewport::whole(1, 4096));
}

TEST_ON_BOTH_BACKENDS("Among 50000 faces in 8x8 pixels the true nearest K are found", "[raster]") {
  Random random(1);
  const HostMesh mesh = random_faces(random, 50000, 0.8F, 0.6F);
  for (const int layers : {1, 8, max_layers})
    check_against_naive(*backend, mesh, {}, Viewport::whole(9, 8, 1, layers));
}

TEST_ON_BOTH_BACKENDS("Mesh fragments and their gradients are PyTorch3D's", "[raster][reference]") {
  for (const auto& path : reference_files("mesh_")) {
    CAPTURE(path);
    const auto arrays = read_reference(path);

    const HostMesh mesh = triangle_soup(arrays.at("face_verts").as<Float3>());
    const Batch batch{
        .projection = {.perspective_correct = arrays.at("perspective_correct").as<int>().at(0) != 0},
        .cull_backfaces = arrays.at("cull_backfaces").as<int>().at(0) != 0,
        .blur_radius = arrays.at("blur_radius").as<float>().at(0),
        .clip_barycentric = arrays.at("clip_barycentric").as<int>().at(0) != 0};
    const Viewport viewport = viewport_of(arrays.at("zbuf"));
    std::vector<bool> is_near_edge(viewport.rect.area());
    for (int pixel = 0; pixel < std::ssize(is_near_edge); ++pixel) {
      for (int face = 0; face < std::ssize(mesh.faces); ++face) {
        const double margin =
            naive_hit(mesh, batch, viewport, face, pixel).margin + std::sqrt(batch.blur_radius);
        if (std::abs(margin) * std::min(viewport.width, viewport.height) / 2 < 1.0 / 128)
          is_near_edge[pixel] = true;
      }
    }
    Drawing drawing(*backend, mesh);
    check_fragments(drawing.rasterize(batch, viewport), reference_fragments(arrays, "pix_to_face", ""),
                    is_near_edge);
    const auto gradients =
        drawing.position_gradients(batch, viewport, reference_fragments(arrays, "pix_to_face", "grad_"));
    CHECK(relative_error(as_floats(gradients), arrays.at("grad_face_verts").as<float>()) <= 1e-3);
  }
}

TEST_ON_BOTH_BACKENDS("Point fragments and their gradients are PyTorch3D's", "[raster][reference]") {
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
    Drawing drawing(*backend, {.positions = centres}, radii);
    const Batch batch{.primitive = Primitive::points};
    check_fragments(drawing.rasterize(batch, viewport), reference_fragments(arrays, "idx", ""), is_near_rim);
    const auto gradients =
        drawing.position_gradients(batch, viewport, reference_fragments(arrays, "idx", "grad_"));
    CHECK(relative_error(as_floats(gradients), arrays.at("grad_points").as<float>()) <= 1e-3);
  }
}
