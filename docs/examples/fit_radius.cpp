// Finds the level at which a ball has a given silhouette, by gradient descent through the soft blend, the
// rasterizer and marching cubes. It uses the GPU when there is one.
#include <cmath>
#include <cstdio>
#include <vector>

#include "kernels/rendering.h"

using namespace isolens::kernels;

namespace {

constexpr Int3 dims{34, 30, 28};
constexpr Float3 centre{16.5F, 14.5F, 13.5F};

/// Each voxel's distance from the centre, so that the level is the ball's radius.
std::vector<float> distances() {
  std::vector<float> values;
  for (int i = 0; i < dims.x * dims.y * dims.z; ++i) {
    const Float3 offset = convert<float>(Int3{i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y}) - centre;
    values.push_back(std::sqrt(dot(offset, offset)));
  }
  return values;
}

std::unique_ptr<Backend> best_backend() {
  try {
    return make_cuda_backend();
  } catch (const BackendError&) {
    return make_cpu_backend();
  }
}

}  // namespace

int main() {
  const auto backend = best_backend();
  const auto memory = backend->memory();
  const std::vector<float> values = distances();
  const DeviceVolume volume(*backend, {values.data(), ScalarType::f32, dims});
  DeviceMesh mesh(memory);
  SurfaceOptions options{.inside = Inside::below, .edge_ids = true};

  // Buffer is a convenience: any pointer to the back end's memory will do.
  const Viewport viewport = Viewport::whole(64, 48, 1, 24);
  const size_t pixels = viewport.rect.area();
  const size_t slots = viewport.fragment_count();
  Buffer<int32_t> index(memory, slots);
  Buffer<float> zbuf(memory, slots), dists(memory, slots), of_dists(memory, slots), image(memory, pixels);
  Buffer<Float3> bary(memory, slots), of_positions(memory);
  Buffer<ProjectedGradient> of_projected(memory);
  Buffer<double> of_level(memory, 1);

  Batch batch{.blur_radius = 2e-3F, .clip_barycentric = true};
  batch.projection = {.x = {{1 / 14.0F, 0, 0}, -centre.x / 14}, .y = {{0, 1 / 14.0F, 0}, -centre.y / 14}};
  const SilhouetteInputs blend{{index.data(), pixels, viewport.layers}, dists.data(), 3e-4F};
  const auto silhouette = [&](double level) {
    options.level = level;
    backend->run([&] {
      backend->extract(volume, options, mesh);
      batch.mesh = mesh.view();
      backend->rasterize(batch, viewport, {index.data(), zbuf.data(), bary.data(), dists.data()});
      blend_silhouette(*backend, blend, image.data());
    });
    return image.download(pixels);
  };

  constexpr double true_level = 11;
  const std::vector<float> target = silhouette(true_level);
  double level = 6;
  for (int step = 0; step < 40; ++step) {
    std::vector<float> error = silhouette(level);
    for (size_t pixel = 0; pixel < pixels; ++pixel) error[pixel] -= target[pixel];
    image.upload(error);
    of_projected.reserve(batch.mesh.capacity.vertices);
    of_positions.reserve(batch.mesh.capacity.vertices);
    backend->run([&] {
      blend_silhouette_backward(*backend, blend, image.data(), of_dists.data());
      rasterize_backward(*backend, batch, 1, viewport, index.data(), {.dists = of_dists.data()},
                         of_projected.data());
      project_backward(*backend, batch, of_projected.data(), of_positions.data(), nullptr);
      extract_backward(*backend, volume, options, mesh, of_positions.data(), of_level.data(), nullptr);
    });
    level -= 0.002 * of_level.download(1).front();
  }
  std::printf("On %s: level %.3f, against a true %.3f\n", backend->device().c_str(), level, true_level);
  return std::abs(level - true_level) < 0.02 ? 0 : 1;
}
