#pragma once

#include "cli/benchmarks/benchmark.h"

namespace isolens {

/// Whether the scene is timed as a label map, since it has no level to move.
bool is_label_benchmark(const Scene& scene);

/// Times `extract`, which makes the one mesh of all labels, and `frame`, which hides another label each time
/// and draws the rest through `camera`.
Benchmark run_label_benchmark(const std::shared_ptr<kernels::Backend>& backend, const Scene& given,
                              const Camera& camera, std::span<const std::string> stages, int repeats);

}  // namespace isolens
