#include "cli/benchmarks/benchmark.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "base/errors.h"
#include "base/scramble.h"
#include "cli/benchmarks/fragment_stages.h"
#include "cli/benchmarks/label_benchmark.h"
#include "cli/benchmarks/timing.h"
#include "kernels/shared/filters/read_memory.h"
#include "kernels/shared/maths/elementary.h"
#include "render/draw/lens.h"
#include "render/pipeline.h"
#include "render/surfaces/extraction_options.h"
#include "scene/renderings.h"

namespace isolens {
namespace {

constexpr auto stage_names = std::to_array<std::string_view>(
    {"load", "read", "count", "extract", "raster", "raster_k8", "raster_soft", "raster_backward", "points",
     "composite", "composite_backward", "frame", "orbit", "jump", "sweep", "scene", "volume", "mip"});
/// These go from "raster" to "composite_backward", and FragmentStages runs them.
constexpr auto fragment_stage_names = std::span(stage_names).subspan(4, 7);

/// A fixed camera, set in the volume's index axes so that the file's orientation does not change the work.
Camera benchmark_camera(const Volume& volume, double field_of_view) {
  const CameraPose in_index_axes = place_camera({.azimuth = 30, .elevation = 20}, {});
  glm::dmat3 axes(volume.index_to_world);
  for (int axis = 0; axis < 3; ++axis) axes[axis] = glm::normalize(axes[axis]);
  const glm::dvec3 to_eye = glm::normalize(axes * -in_index_axes.forward);

  constexpr double degrees = 180 / kernels::pi;
  Camera camera{.azimuth = std::atan2(to_eye.x, -to_eye.y) * degrees,
                .elevation = std::asin(to_eye.z) * degrees,
                .zoom = kernels::sincos_degrees(15).sine / kernels::sincos_degrees(field_of_view / 2).sine,
                .field_of_view = field_of_view};
  const CameraPose level = place_camera(camera, {});
  camera.roll = std::atan2(glm::dot(axes[2], level.right), glm::dot(axes[2], level.up)) * degrees;
  return camera;
}

Scene benchmark_scene(const Scene& given, double field_of_view) {
  if (given.surfaces().empty() && given.renderings().empty())
    throw UsageError("the scene has no surface, so there is nothing to time");
  Scene scene{.sources = given.sources,
              .clip_plane = given.clip_plane,
              .cap = given.cap,
              .drop_nan = given.drop_nan,
              .width = given.width,
              .height = given.height,
              .samples = 1};
  if (given.surfaces().empty()) {
    const VolumeRendering& rendering = given.renderings().front();
    scene.items.add(Surface{
        .source = rendering.source, .frame = rendering.frame, .level = rendering.transfer.front().value});
  } else {
    scene.items.add(given.surfaces().front());
  }
  if (scene.surfaces()[0].inside == Inside::label) {
    throw UsageError(
        "bench moves the level, so it cannot time --inside label; --labels all times a label map");
  }
  scene.camera() = benchmark_camera(*scene.volume(scene.surfaces()[0].source), field_of_view);
  scene.surfaces()[0].opacity = 1;
  scene.surfaces()[0].visible = true;
  return scene;
}

/// A new level for every repeat, so that no cache answers, and so close that the work stays the same.
Scene with_new_level(Scene scene, int repeat) {
  for (Surface& surface : scene.surfaces()) {
    const Statistics statistics = scene.volume(surface.source)->statistics();
    const double step = 1e-7 * std::max({statistics.max - statistics.min, std::abs(surface.level), 1e-300});
    if (surface.inside != Inside::label) surface.level += step * (repeat % 16);
  }
  return scene;
}

Scene in_orbit(Scene scene, int repeat) {
  constexpr double degrees_per_repeat = 2;
  scene.camera().azimuth += degrees_per_repeat * repeat;
  return scene;
}

/// Takes a random direction, and a level within a tenth of the volume's range of the given one. Further off,
/// many a surface would be empty. The numbers depend only on the repeat.
Scene after_jump(Scene scene, int repeat) {
  uint64_t state = repeat;
  const auto up_to = [&](double bound) {
    state = scramble(state + 1);
    return bound * (static_cast<double>(state >> 11) * 0x1p-52 - 1);
  };
  Surface& surface = scene.surfaces().front();
  const Statistics statistics = scene.volume(surface.source)->statistics();
  surface.level += up_to((statistics.max - statistics.min) / 10);
  scene.camera().azimuth = up_to(180);
  scene.camera().elevation = up_to(60);
  return scene;
}

/// Takes the given scene's first rendering. With none, the function is a grey ramp from the level to the
/// greatest value.
Scene volume_scene(Scene scene, const Scene& given, VolumeMode mode) {
  const Surface surface = scene.surfaces().front();
  const Volume& volume = *scene.volume(surface.source);
  scene.surfaces().clear();
  if (given.renderings().empty()) {
    // A ray across the volume then meets the same optical depth, whatever its size.
    constexpr double opacity_times_side = 25.6;
    const double top = std::min(opacity_times_side / largest(volume.grid()), 1.0);
    scene.items.add(VolumeRendering{
        .source = surface.source,
        .frame = surface.frame,
        .transfer = {
            {surface.level, {0x80, 0x80, 0x80}, 0},
            {std::max(volume.statistics(surface.frame).max, surface.level), {0xff, 0xff, 0xff}, top}}});
  } else {
    scene.items.add(given.renderings().front());
  }
  scene.renderings().front().mode = mode;
  scene.renderings().front().visible = true;
  return scene;
}

/// The camera and the functions move so little that the work stays the same.
Scene with_new_view(Scene scene, int repeat, bool moves_transfer) {
  scene.camera().azimuth += 0.01 * (repeat % 16);
  for (VolumeRendering& rendering : scene.renderings()) {
    const glm::dvec2 span = span_of(rendering.transfer);
    if (moves_transfer) set_span(rendering.transfer, span + 1e-5 * (span.y - span.x) * (repeat % 16));
  }
  return scene;
}

/// Levels at even steps over the range, once, so that arrays grow on the way as they do under a slider.
StageTiming time_sweep(Pipeline& pipeline, Scene scene, int steps) {
  constexpr int fewest_steps = 8;
  constexpr int most_steps = 64;
  pipeline.draw(scene);
  if (steps == 0) {
    const double one = time_once([&](int repeat) { pipeline.draw(with_new_level(scene, repeat)); }, 1);
    steps = std::clamp(repeats_for(one), fewest_steps, most_steps);
  }
  const Statistics statistics = scene.volume(scene.surfaces()[0].source)->overall_statistics();
  const auto level_at = [&](ptrdiff_t step) {
    return std::lerp(statistics.min, statistics.max, (static_cast<double>(step) + 0.5) / steps);
  };
  const Repeat render = [&](int step) {
    scene.surfaces()[0].level = level_at(step);
    pipeline.draw(scene);
  };
  std::vector<double> times(steps);
  for (int step = 0; step < steps; ++step) times[step] = time_once(render, step);
  StageTiming timing = summarise(times);
  timing.slowest_level = level_at(std::ranges::max_element(times) - times.begin());
  return timing;
}

/// Leaves out the few bytes at either end that do not fill an element.
StageTiming time_read(kernels::Backend& backend, const void* voxels, size_t bytes, int repeats) {
  using Words = kernels::ReadMemory::Words;
  const size_t skipped = std::min(bytes, -reinterpret_cast<uintptr_t>(voxels) % alignof(Words));
  const kernels::Buffer<uint32_t> matches(backend.memory(), 1);
  backend.memory()->clear(matches.data(), sizeof(uint32_t));
  const kernels::ReadMemory job{
      reinterpret_cast<const Words*>(static_cast<const std::byte*>(voxels) + skipped), matches.data()};
  const size_t elements = (bytes - skipped) / (sizeof(Words) * kernels::ReadMemory::words_per_element);
  return time_repeats(repeats,
                      [&](int /*repeat*/) { backend.run([&] { backend.for_each(elements, {job}); }); });
}

/// Times the stages of one input.
class Run {
 public:
  Run(std::shared_ptr<kernels::Backend> backend, const Scene& given, const BenchmarkOptions& options)
      : backend_(std::move(backend)),
        given_(given),
        scene_(benchmark_scene(given, options.field_of_view)),
        stages_(options.stages),
        repeats_(options.repeats),
        path_(options.path) {}

  Benchmark all() {
    const Volume& volume = *scene_.volume(scene_.surfaces()[0].source);
    benchmark_.volume_bytes = volume.bytes_per_frame();
    const FrameVoxels frame = volume.load_frame(scene_.surfaces()[0].frame);
    time_kernels(frame.voxels());
    time_pictures("frame", [&](int repeat) { return with_new_level(scene_, repeat); });
    time_pictures("orbit", [&](int repeat) { return in_orbit(scene_, repeat); });
    time_pictures("jump", [&](int repeat) { return after_jump(scene_, repeat); });
    time_if_wanted("sweep", [&] {
      Pipeline pipeline(backend_);
      pipeline.set_path(path_);
      return time_sweep(pipeline, scene_, repeats_);
    });
    time_pictures("scene", [&](int repeat) {
      const Scene moved = with_new_level(given_, repeat);
      return given_.renderings().empty() ? moved : with_new_view(moved, repeat, true);
    });
    time_rays("volume", VolumeMode::composite);
    time_rays("mip", VolumeMode::maximum);
    return benchmark_;
  }

 private:
  bool is_wanted(std::string_view stage) const {
    return stages_.empty() || std::ranges::count(stages_, stage) > 0;
  }

  void time_if_wanted(std::string_view stage, const std::function<StageTiming()>& time) {
    if (!is_wanted(stage)) return;
    benchmark_.timings.push_back(time_stage(*backend_, stage, benchmark_.volume_bytes, time));
  }

  void time_pictures(std::string_view stage, const std::function<Scene(int repeat)>& scene_for) {
    time_if_wanted(stage, [&] {
      Pipeline pipeline(backend_);
      pipeline.set_path(path_);
      return time_repeats(repeats_, [&](int repeat) { pipeline.draw(scene_for(repeat)); });
    });
  }

  void time_rays(std::string_view stage, VolumeMode mode) {
    time_if_wanted(stage, [&] {
      const Scene scene = volume_scene(scene_, given_, mode);
      Pipeline pipeline(backend_);
      return time_repeats(repeats_, [&](int repeat) {
        pipeline.draw(with_new_view(scene, repeat, mode == VolumeMode::composite));
      });
    });
  }

  void time_kernels(const kernels::Voxels& voxels) {
    kernels::Backend& backend = *backend_;
    std::optional<kernels::DeviceVolume> volume;
    const Repeat load = [&](int /*repeat*/) { backend.run([&] { volume.emplace(backend, voxels); }); };
    time_if_wanted("load", [&] { return time_repeats(std::min(repeats_, most_loads), load); });
    if (!volume) load(0);
    time_if_wanted(
        "read", [&] { return time_read(backend, volume->voxels().data, benchmark_.volume_bytes, repeats_); });

    const auto options_for = [&](int repeat) {
      const Scene moved = with_new_level(scene_, repeat);
      return surface_options(moved, moved.surfaces()[0]);
    };
    time_if_wanted("count", [&] {
      return time_repeats(repeats_, [&](int repeat) { backend.count(*volume, options_for(repeat)); });
    });
    const kernels::MeshCounts counts = backend.count(*volume, options_for(0));
    benchmark_.vertices = counts.vertices;
    benchmark_.triangles = counts.faces;

    kernels::DeviceMesh mesh(backend.memory());
    const Repeat extract = [&](int repeat) {
      backend.run([&] { backend.extract(*volume, options_for(repeat), mesh); });
    };
    time_if_wanted("extract", [&] { return time_repeats(repeats_, extract); });
    if (std::ranges::any_of(fragment_stage_names, [&](std::string_view stage) { return is_wanted(stage); }))
      extract(0);
    for (const std::string_view stage : fragment_stage_names) {
      time_if_wanted(stage, [&] {
        FragmentStages stages(backend, scene_, mesh);
        const Repeat queue = stages.prepare(stage);
        return time_repeats(repeats_, [&](int repeat) { backend.run([&] { queue(repeat); }); });
      });
    }
  }

  /// A load takes hundreds of times as long as a frame.
  static constexpr int most_loads = 5;

  std::shared_ptr<kernels::Backend> backend_;
  Scene given_;
  Scene scene_;
  std::span<const std::string> stages_;
  int repeats_;
  SurfacePath path_;
  Benchmark benchmark_;
};

}  // namespace

std::span<const std::string_view> benchmark_stages() { return stage_names; }

Benchmark run_benchmark(const std::shared_ptr<kernels::Backend>& backend, const Scene& given,
                        const BenchmarkOptions& options) {
  if (!is_label_benchmark(given)) return Run(backend, given, options).all();
  const Camera camera =
      benchmark_camera(*given.volume(given.label_maps().front().source), options.field_of_view);
  return run_label_benchmark(backend, given, camera, options.stages, options.repeats);
}

}  // namespace isolens
