// Times the pipeline's stages. docs/reference/performance.md defines each.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/backend.h"
#include "scene/scene.h"

namespace isolens {

/// Wall-clock times from the call until the device is idle.
struct StageTiming {
  std::string stage;
  /// The median.
  double milliseconds = 0;
  double fastest = 0;
  double slowest = 0;
  int repeats = 0;
  /// The most that the back end's arrays took, the volume among them.
  size_t peak_bytes = 0;
  /// For `sweep` alone.
  std::optional<double> slowest_level;
};

struct Benchmark {
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  size_t volume_bytes = 0;
  std::vector<StageTiming> timings;
};

std::span<const std::string_view> benchmark_stages();

/// Takes the scene's first surface and its image size; the camera is the benchmark's own.
/// No stages means all of them, and zero repeats means about a second's worth.
Benchmark run_benchmark(const std::shared_ptr<kernels::Backend>& backend, const Scene& given,
                        std::span<const std::string> stages, int repeats);

}  // namespace isolens
