// The backward passes of rasterizing, projection, lighting and marching cubes, against finite differences.
#include <algorithm>
#include <array>

#include "tests/kernels/drawing.h"
#include "tests/kernels/finite_differences.h"
#include "tests/kernels/reference_files.h"
#include "tests/support/backends.h"

using namespace isolens::testing;

namespace {

using Floats = std::vector<float>;

Floats flattened(const std::vector<Float3>& vectors) {
  return {as_floats(vectors).begin(), as_floats(vectors).end()};
}

std::vector<Float3> as_vectors(const Floats& values) {
  std::vector<Float3> vectors(values.size() / 3);
  for (size_t i = 0; i < vectors.size(); ++i) {
    vectors[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
  }
  return vectors;
}

Floats rows_of(const Projection& projection) {
  Floats rows;
  for (const LinearForm& row : {projection.x, projection.y, projection.z, projection.w})
    rows.insert(rows.end(), {row.slope.x, row.slope.y, row.slope.z, row.offset});
  return rows;
}

Batch with_rows(Batch batch, const Floats& rows) {
  const float* next = rows.data();
  for (LinearForm* row :
       {&batch.projection.x, &batch.projection.y, &batch.projection.z, &batch.projection.w}) {
    *row = {{next[0], next[1], next[2]}, next[3]};
    next += 4;
  }
  return batch;
}

/// Gradients hold while a slot keeps its face, so the loss weighs only the fragments well clear of any
/// change.
class RasterLoss {
 public:
  RasterLoss(Random& random, const HostFragments& base, const Batch& batch, int layers, int moved_layers)
      : layers_(layers), moved_layers_(moved_layers) {
    weights = {base.index, random_floats(random, base.index.size()),
               as_vectors(random_floats(random, 3 * base.bary.size())),
               random_floats(random, base.index.size(), -30, 30)};
    const float squared_radius =
        batch.primitive == Primitive::points ? batch.point_radius * batch.point_radius : batch.blur_radius;
    for (size_t slot = 0; slot < base.index.size(); ++slot) {
      const bool is_at_rim =
          std::abs(base.dists[slot]) < 1e-5F || base.dists[slot] > 0.9F * squared_radius + 1e-5F;
      const bool is_extreme = !base.bary.empty() && dot(base.bary[slot], base.bary[slot]) > 4;
      if (is_at_rim || is_extreme || base.zbuf[slot] < batch.projection.near_plane + 0.1F)
        weights.index[slot] = -1;
    }
  }

  double operator()(const HostFragments& moved) const {
    double sum = 0;
    for (size_t slot = 0; slot < weights.index.size(); ++slot) {
      if (weights.index[slot] < 0) continue;
      const auto pixel = std::span(moved.index).subspan(slot / layers_ * moved_layers_, moved_layers_);
      const auto found = std::ranges::find(pixel, weights.index[slot]);
      REQUIRE(found != pixel.end());
      const size_t now = slot / layers_ * moved_layers_ + (found - pixel.begin());
      sum += double{weights.zbuf[slot]} * moved.zbuf[now] + double{weights.dists[slot]} * moved.dists[now];
      if (!moved.bary.empty())
        sum += dot(convert<double>(weights.bary[slot]), convert<double>(moved.bary[now]));
    }
    return sum;
  }

  HostFragments weights;

 private:
  int layers_, moved_layers_;
};

}  // namespace

TEST_ON_BOTH_BACKENDS("The rasterizers' and the projection's gradients match finite differences",
                      "[gradients]") {
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Batch batch{.primitive = seed % 5 == 4 ? Primitive::points : Primitive::triangles,
                .blur_radius = random.coin() ? 0.01F : 0,
                .clip_barycentric = random.coin(),
                .point_radius = 0.3F,
                .point_lift = 0.1F};
    batch.projection = seed % 2 == 0 ? perspective(1, 2, 0.3F) : Projection();
    batch.projection.perspective_correct = random.coin();
    HostMesh mesh = triangle_soup(as_vectors(random_floats(random, 9 * 6)));
    for (Float3& position : mesh.positions) position.z += 2.5F;
    if (seed % 2 == 0 && batch.projection.perspective_correct) mesh.positions[0].z = -3;

    const int width = random.between(20, 50);
    const int height = random.between(20, 50);
    const Viewport viewport = Viewport::whole(width, height, 1, random.between(1, 8));
    // Moved scenes keep every layer, so that a fragment is found again wherever it went.
    const Viewport all_layers = Viewport::whole(width, height, 1, 18);
    Drawing drawing(*backend, mesh);
    const RasterLoss loss(random, drawing.rasterize(batch, viewport), batch, viewport.layers,
                          all_layers.layers);
    // With this step no fragment crosses a kink, where the nearest edge changes or clipping starts.
    constexpr float step = 1e-5F;
    ProjectionGradient of_projection{};
    const auto of_positions = drawing.position_gradients(batch, viewport, loss.weights, &of_projection);

    check_gradient(
        random, flattened(mesh.positions), as_floats(of_positions), step, [&](const Floats& moved) {
          return loss(Drawing(*backend, triangle_soup(as_vectors(moved))).rasterize(batch, all_layers));
        });
    Floats of_rows;
    for (const auto& row : of_projection.rows) of_rows.insert(of_rows.end(), std::begin(row), std::end(row));
    check_gradient(random, rows_of(batch.projection), of_rows, step, [&](const Floats& moved) {
      return loss(drawing.rasterize(with_rows(batch, moved), all_layers));
    });
  }
}

TEST_ON_BOTH_BACKENDS("The lighting's gradients match finite differences", "[gradients]") {
  for (int seed = 0; seed < 6; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const HostMesh sphere = unit_sphere(6);
    std::vector<int32_t> indices(300);
    for (int32_t& index : indices) index = random.between(-1, static_cast<int>(sphere.faces.size()) - 1);
    const Floats bary = random_floats(random, 900, 0.05F, 0.7F);
    const Floats normals = flattened(sphere.normals);
    const Floats weights = random_floats(random, 900);
    const OnDevice index(*backend, indices);
    const OnDevice faces(*backend, sphere.faces);
    const OnDevice of_colours(*backend, as_vectors(weights));
    const OnDevice<Float3> colours(*backend, 300);
    const OnDevice<Float3> of_bary(*backend, 300);
    const OnDevice<Float3> of_normals(*backend, sphere.normals.size());
    const auto loss = [&](const Floats& with_bary, const Floats& with_normals) {
      const OnDevice device_bary(*backend, as_vectors(with_bary));
      const OnDevice device_normals(*backend, as_vectors(with_normals));
      const LightingInputs inputs{{index.data(), 100, 3},
                                  device_bary.data(),
                                  {.normals = device_normals.data(),
                                   .faces = faces.data(),
                                   .capacity = {static_cast<uint32_t>(device_normals.count), 0}},
                                  {{0.6F, 0.8F, 0}, {0, 0, 1}, {0.8F, -0.6F, 0}},
                                  {0.7F, 0.5F, 0.3F}};
      backend->run([&] {
        light_fragments(*backend, inputs, colours.data());
        light_fragments_backward(*backend, inputs, of_colours.data(), of_bary.data(), of_normals.data());
      });
      return weighted_sum(as_floats(colours.read()), weights);
    };
    loss(bary, normals);
    const auto found_of_bary = of_bary.read();
    const auto found_of_normals = of_normals.read();
    check_gradient(random, bary, as_floats(found_of_bary), 1e-3F,
                   [&](const Floats& moved) { return loss(moved, normals); });
    check_gradient(random, normals, as_floats(found_of_normals), 1e-3F,
                   [&](const Floats& moved) { return loss(bary, moved); });
  }
}

TEST_ON_BOTH_BACKENDS("The vertices' gradients by the level and the values match finite differences",
                      "[gradients]") {
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const double slope = seed % 2 == 0 ? 1 : -2;
    // No value is near the level, so a small step keeps every vertex.
    const auto grid =
        make_grid({random.between(3, 40), random.between(3, 11), random.between(3, 11)}, [&](Int3 /*voxel*/) {
          return std::array{-1.0F, 1.0F}[random.between(0, 1)] + random.uniform(-0.7F, 0.7F);
        });
    SurfaceOptions options{
        .inside = seed % 3 == 0 ? Inside::below : Inside::above, .cap = random.coin(), .edge_ids = true};
    if (random.coin()) options.clip = LinearForm{{0.3F, 1, 0.2F}, -2.15F};
    const auto scaled = [&](const Floats& stored) {
      return Voxels{stored.data(), ScalarType::f32, grid.dims, slope};
    };

    const DeviceVolume volume(*backend, scaled(grid.values));
    DeviceMesh mesh(backend->memory());
    backend->run([&] { backend->extract(volume, options, mesh); });
    const Floats weights = random_floats(random, size_t{3} * mesh.size.vertices);
    const OnDevice of_positions(*backend, as_vectors(weights));
    const OnDevice<double> of_level(*backend, 1);
    const OnDevice<float> of_values(*backend, grid.values.size());
    backend->run([&] {
      extract_backward(*backend, volume, options, mesh, of_positions.data(), of_level.data(),
                       of_values.data());
    });

    const auto loss = [&](const Floats& stored, float level) {
      options.level = level;
      return weighted_sum(as_floats(extract(*backend, scaled(stored), options).positions), weights);
    };
    Floats of_stored = of_values.read();
    for (float& gradient : of_stored) gradient *= static_cast<float>(slope);
    check_gradient(random, grid.values, of_stored, 2e-3F,
                   [&](const Floats& moved) { return loss(moved, 0); });
    check_gradient(random, {0}, Floats{static_cast<float>(of_level.read().front())}, 5e-3F,
                   [&](const Floats& level) { return loss(grid.values, level[0]); });
  }
}

TEST_ON_BOTH_BACKENDS("On a stretched grid, a vertex just inside the clip plane follows the level",
                      "[gradients]") {
  // The surface crosses four edges at voxel 1.25, which lies at 2.125. Voxel 1 is cut away.
  const auto ramp = make_grid({4, 2, 2}, [](Int3 voxel) { return voxel.x; });
  const OnDevice uneven(*backend, Floats{0, 2, 2.5F, 3});
  const OnDevice even(*backend, Floats{0, 1});
  const auto gradient_of_level = [&](float plane_at) {
    const SurfaceOptions options{.level = 1.25,
                                 .clip = LinearForm{{1, 0, 0}, -plane_at},
                                 .cap = true,
                                 .edge_ids = true,
                                 .stretch = {{uneven.data(), 4}, {even.data(), 2}, {even.data(), 2}}};
    const DeviceVolume volume(*backend, ramp.voxels());
    DeviceMesh mesh(backend->memory());
    backend->run([&] { backend->extract(volume, options, mesh); });
    const OnDevice of_positions(*backend, std::vector<Float3>(mesh.size.vertices, {1, 0, 0}));
    const OnDevice<double> of_level(*backend, 1);
    backend->run([&] {
      extract_backward(*backend, volume, options, mesh, of_positions.data(), of_level.data(), nullptr);
    });
    return of_level.read().front();
  };
  CHECK(gradient_of_level(2.0625F) == 4);
  // This plane takes the surface's place, and does not move.
  CHECK(gradient_of_level(2.25F) == 0);
}
