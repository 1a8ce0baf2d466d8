#include "pipeline/benchmark.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "core/errors.h"
#include "kernels/rendering.h"
#include "kernels/shared/elementary.h"
#include "pipeline/kernel_inputs.h"
#include "pipeline/pipeline.h"

namespace isolens {
namespace {

constexpr auto stage_names =
    std::to_array<std::string_view>({"extract", "raster", "raster_k8", "raster_soft", "raster_backward",
                                     "points", "composite", "composite_backward", "frame"});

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
  Scene scene{.volumes = given.volumes,
              .surfaces = given.surfaces,
              .clip_plane = given.clip_plane,
              .cap = given.cap,
              .drop_nan = given.drop_nan,
              .width = given.width,
              .height = given.height,
              .samples = 1};
  scene.surfaces.resize(1);
  if (scene.surfaces[0].inside == Inside::label) {
    throw UsageError("bench moves the level, so it cannot time --inside label");
  }
  scene.camera = benchmark_camera(*scene.volumes.at(scene.surfaces[0].volume));
  scene.surfaces[0].opacity = 1;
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

/// The stages that start from a finished mesh.
class FragmentStages {
 public:
  FragmentStages(kernels::Backend& backend, const Scene& scene, const kernels::DeviceMesh& mesh)
      : backend_(backend), scene_(scene), mesh_(mesh) {}

  /// Sets the stage's inputs up, and returns what queues one repeat of it.
  std::function<void(int repeat)> prepare(std::string_view stage) {
    const bool has_points = stage == "points" || stage.starts_with("composite");
    viewport_ = kernels::Viewport::whole(scene_.width, scene_.height, 1, stage == "raster" ? 1 : 8);
    const size_t slots = viewport_.fragment_count();
    const kernels::FragmentArrays arrays{index_.reserve(slots), zbuf_.reserve(slots), bary_.reserve(slots),
                                         dists_.reserve(slots)};
    const auto rasterize = [=, this](int repeat) {
      backend_.rasterize(batch(has_points, stage == "raster_soft", repeat), viewport_, arrays);
    };
    if (stage != "raster_backward" && !stage.starts_with("composite")) return rasterize;

    // The fragments' own values stand in for gradients, and the normals for features.
    backend_.run([&] { rasterize(0); });
    if (has_points) return prepare_composite(stage == "composite_backward");
    of_projected_.reserve(mesh_.view().capacity.vertices);
    return [=, this](int /*repeat*/) {
      kernels::rasterize_backward(backend_, batch(false, false, 0), 1, viewport_, arrays.index,
                                  {arrays.zbuf, arrays.bary, arrays.dists}, of_projected_.data());
    };
  }

 private:
  kernels::Batch batch(bool has_points, bool is_soft, int repeat) const {
    Scene moved = scene_;
    moved.camera.azimuth += 0.001 * repeat;
    kernels::Batch batch =
        Lens(moved).batch(*moved.volumes[moved.surfaces[0].volume],
                          has_points ? kernels::Primitive::points : kernels::Primitive::triangles);
    batch.mesh = mesh_.view();
    const float pixel = 2 / static_cast<float>(std::min(moved.width, moved.height));
    batch.blur_radius = is_soft ? pixel * pixel : 0;
    batch.clip_barycentric = is_soft;
    return batch;
  }

  std::function<void(int)> prepare_composite(bool is_backward) {
    const float radius = batch(true, false, 0).point_radius;
    std::vector<float> alphas = dists_.download(viewport_.fragment_count());
    for (float& alpha : alphas) alpha = 1 - alpha / (radius * radius);
    dists_.upload(alphas);
    const kernels::CompositeInputs<float> inputs{{index_.data(), viewport_.rect.area(), viewport_.layers},
                                                 dists_.data(),
                                                 reinterpret_cast<const float*>(mesh_.normals.data()),
                                                 mesh_.size.vertices};
    image_.reserve(3 * viewport_.rect.area());
    of_features_.reserve(3 * inputs.feature_count);
    const auto composite = [=, this](int /*repeat*/) { kernels::composite(backend_, inputs, image_.data()); };
    if (!is_backward) return composite;
    composite(0);
    return [=, this](int /*repeat*/) {
      kernels::composite_backward(backend_, inputs, image_.data(), zbuf_.data(), of_features_.data());
    };
  }

  kernels::Backend& backend_;
  const Scene& scene_;
  const kernels::DeviceMesh& mesh_;
  kernels::Viewport viewport_;
  kernels::Buffer<int32_t> index_{backend_.memory()};
  kernels::Buffer<kernels::Float3> bary_{backend_.memory()};
  kernels::Buffer<float> zbuf_{backend_.memory()}, dists_{backend_.memory()};
  kernels::Buffer<float> image_{backend_.memory()}, of_features_{backend_.memory()};
  kernels::Buffer<kernels::ProjectedGradient> of_projected_{backend_.memory()};
};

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
    FragmentStages fragment_stages(*backend, scene, mesh);
    for (const std::string_view stage : stage_names) {
      if (stage == "extract" || stage == "frame" || !is_wanted(stage)) continue;
      const auto queue = fragment_stages.prepare(stage);
      benchmark.timings.push_back(
          time_stage(stage, repeats, [&](int repeat) { backend->run([&] { queue(repeat); }); }));
    }
  }
  if (is_wanted("frame")) {
    Pipeline pipeline(backend);
    benchmark.timings.push_back(
        time_stage("frame", repeats, [&](int repeat) { pipeline.render(with_new_level(scene, repeat)); }));
  }
  return benchmark;
}

}  // namespace isolens
