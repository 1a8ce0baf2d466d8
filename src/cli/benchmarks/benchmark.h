// Times the pipeline's stages. docs/reference/performance.md defines each.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/backend.h"
#include "render/frame.h"
#include "scene/scene.h"

namespace isolens {

/// Wall-clock times from the call until the device is idle.
struct StageTiming {
  std::string stage;
  /// This is the median.
  double milliseconds = 0;
  double fastest = 0;
  double slowest = 0;
  int repeats = 0;
  /// The most that the back end's arrays took, the volume among them.
  size_t peak_bytes = 0;
  /// Only the stage `sweep` has one.
  std::optional<double> slowest_level;
};

struct Benchmark {
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  size_t volume_bytes = 0;
  std::vector<StageTiming> timings;
};

struct BenchmarkOptions {
  /// With none, all are timed.
  std::vector<std::string> stages;
  /// Zero means about a second's worth.
  int repeats = 0;
  /// This is a close-up. From the same place, 30 degrees take in the whole volume.
  double field_of_view = 10.2;
  SurfacePath path = SurfacePath::automatic;
};

std::span<const std::string_view> benchmark_stages();

/// Takes the scene's first surface and its image size; the camera is the benchmark's own.
Benchmark run_benchmark(const std::shared_ptr<kernels::Backend>& backend, const Scene& given,
                        const BenchmarkOptions& options);

}  // namespace isolens
