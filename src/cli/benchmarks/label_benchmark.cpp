#include "cli/benchmarks/label_benchmark.h"

#include <algorithm>

#include "base/errors.h"
#include "cli/benchmarks/timing.h"
#include "render/labels/label_extractor.h"
#include "render/pipeline.h"

namespace isolens {

bool is_label_benchmark(const Scene& scene) {
  return scene.surfaces().empty() && scene.renderings().empty() && !scene.label_maps().empty();
}

Benchmark run_label_benchmark(const std::shared_ptr<kernels::Backend>& backend, const Scene& given,
                              const Camera& camera, std::span<const std::string> stages, int repeats) {
  for (const std::string& stage : stages) {
    if (stage != "extract" && stage != "frame")
      throw UsageError("a label map has only the stages extract and frame");
  }
  Scene scene{.sources = given.sources,
              .clip_plane = given.clip_plane,
              .cap = given.cap,
              .width = given.width,
              .height = given.height,
              .samples = 1};
  scene.camera() = camera;
  LabelMap& map = scene.items.add(given.label_maps().front());
  const std::shared_ptr<const Volume> volume = scene.volume(map.source);
  Benchmark benchmark{.volume_bytes = volume->bytes_per_frame()};
  const auto time_if_wanted = [&](std::string_view stage, const Repeat& run) {
    if (stages.empty() || std::ranges::count(stages, stage) > 0)
      benchmark.timings.push_back(
          time_stage(*backend, stage, benchmark.volume_bytes, [&] { return time_repeats(repeats, run); }));
  };
  {
    LabelExtractor extractor(*backend, volume, map.frame);
    kernels::DeviceMesh mesh(backend->memory());
    const Repeat extract = [&](int /*repeat*/) {
      // The smooth style would otherwise keep its net.
      if (map.style == LabelStyle::smooth) extractor.forget_net();
      extractor.extract(label_request(scene, map, 0), mesh);
    };
    time_if_wanted("extract", extract);
    if (benchmark.timings.empty()) extract(0);
    benchmark.vertices = mesh.size.vertices;
    benchmark.triangles = mesh.size.faces;
  }
  Pipeline pipeline(backend);
  time_if_wanted("frame", [&](int repeat) {
    map.shown.edit([&](ShownLabels& shown) { shown.hidden = {{0, repeat}}; });
    pipeline.render(scene);
  });
  return benchmark;
}

}  // namespace isolens
