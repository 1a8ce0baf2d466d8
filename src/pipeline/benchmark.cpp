#include "pipeline/benchmark.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/errors.h"
#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "kernels/shared/elementary.h"
#include "pipeline/kernel_inputs.h"
#include "pipeline/pipeline.h"

namespace isolens {
namespace {

constexpr auto stage_names = std::to_array<std::string_view>({"extract", "raster", "frame"});

/// A fixed close-up, set in the volume's index axes so that the file's orientation does not change the work.
Camera benchmark_camera(const Volume& volume) {
  constexpr double field_of_view = 10.2;
  const View in_index_axes = place_camera({.azimuth = 30, .elevation = 20}, {});
  glm::dmat3 axes(volume.index_to_world);
  for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]);
  const glm::dvec3 to_eye = glm::normalize(axes * -in_index_axes.forward);

  constexpr double degrees = 180 / kernels::pi;
  Camera camera{.azimuth = std::atan2(to_eye.x, -to_eye.y) * degrees,
                .elevation = std::asin(to_eye.z) * degrees,
                .zoom = kernels::sincos_degrees(15).sine / kernels::sincos_degrees(field_of_view / 2).sine,
                .field_of_view = field_of_view};
  const View level = place_camera(camera, {});
  camera.roll = std::atan2(glm::dot(axes[2], level.right), glm::dot(axes[2], level.up)) * degrees;
  return camera;
}

Scene benchmark_scene(const Scene& given) {
  Scene scene = given;
  scene.surfaces.resize(1);
  if (scene.surfaces[0].inside == Inside::label) {
    throw UsageError("bench moves the level, so it cannot time --inside label");
  }
  scene.camera = benchmark_camera(*scene.volumes.at(scene.surfaces[0].volume));
  scene.samples = 1;
  scene.mode = DrawMode::surface;
  return scene;
}

/// A new level for every repeat, so that no cache answers, and so close that the work stays the same.
Scene with_new_level(Scene scene, int repeat) {
  Surface& surface = scene.surfaces[0];
  const Statistics& statistics = scene.volumes[surface.volume]->statistics;
  const double step = 1e-7 * std::max({statistics.max - statistics.min, std::abs(surface.level), 1e-300});
  surface.level += step * (repeat % 16);
  return scene;
}

StageTiming time_stage(std::string_view stage, int repeats, const std::function<void(int repeat)>& run) {
  constexpr int warm_ups = 2;
  constexpr size_t fewest = 5;
  constexpr size_t most = 201;
  constexpr double enough_milliseconds = 1000;
  for (int repeat = 1; repeat <= warm_ups; ++repeat) run(repeat);

  std::vector<double> times;
  double total = 0;
  const auto wants_more = [&] {
    if (repeats > 0) return std::ssize(times) < repeats;
    return times.size() < fewest || (times.size() < most && total < enough_milliseconds);
  };
  for (int repeat = warm_ups + 1; wants_more(); ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    run(repeat);
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    total += times.back();
  }
  std::ranges::sort(times);
  return {std::string(stage), (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2, times.front(),
          times.back()};
}

StageTiming time_raster(kernels::Backend& backend, Scene scene, const kernels::DeviceMesh& mesh,
                        int repeats) {
  const auto viewport = kernels::Viewport::whole(scene.width, scene.height);
  const size_t count = viewport.sample_count();
  const kernels::Buffer<int32_t> faces(backend.memory(), count);
  const kernels::Buffer<float> depths(backend.memory(), count);
  const kernels::Buffer<kernels::Float3> bary(backend.memory(), count);
  const kernels::Buffer<float> distances(backend.memory(), count);
  const double azimuth = scene.camera.azimuth;
  return time_stage("raster", repeats, [&](int repeat) {
    scene.camera.azimuth = azimuth + 0.001 * repeat;
    kernels::Batch batch =
        Lens(scene).batch(*scene.volumes[scene.surfaces[0].volume], kernels::Primitive::triangles);
    batch.mesh = mesh.view();
    backend.run([&] {
      backend.rasterize(batch, viewport, {faces.data(), depths.data(), bary.data(), distances.data()});
    });
  });
}

}  // namespace

std::span<const std::string_view> benchmark_stages() { return stage_names; }

Benchmark run_benchmark(const std::shared_ptr<kernels::Backend>& backend, const Scene& given,
                        std::span<const std::string> stages, int repeats) {
  const auto is_wanted = [&](std::string_view stage) {
    return stages.empty() || std::ranges::find(stages, stage) != stages.end();
  };
  const Scene scene = benchmark_scene(given);
  Benchmark benchmark;
  {
    const kernels::DeviceVolume volume(
        *backend, scene.volumes[scene.surfaces[0].volume]->voxels(scene.surfaces[0].frame));
    kernels::DeviceMesh mesh(backend->memory());
    const auto extract = [&](int repeat) {
      const Scene moved = with_new_level(scene, repeat);
      backend->run([&] { backend->extract(volume, surface_options(moved, moved.surfaces[0]), mesh); });
    };
    if (is_wanted("extract")) benchmark.timings.push_back(time_stage("extract", repeats, extract));
    extract(0);
    benchmark.vertices = mesh.size.vertices;
    benchmark.triangles = mesh.size.faces;
    if (is_wanted("raster")) benchmark.timings.push_back(time_raster(*backend, scene, mesh, repeats));
  }
  if (is_wanted("frame")) {
    Pipeline pipeline(backend);
    benchmark.timings.push_back(
        time_stage("frame", repeats, [&](int repeat) { pipeline.render(with_new_level(scene, repeat)); }));
  }
  return benchmark;
}

}  // namespace isolens
