// Times a stage over and over.
#pragma once

#include <functional>
#include <vector>

#include "cli/benchmarks/benchmark.h"

namespace isolens {

using Repeat = std::function<void(int repeat)>;

double time_once(const Repeat& run, int repeat);

/// How many runs that take this long fit in about a second.
int repeats_for(double milliseconds);

StageTiming summarise(std::vector<double> times);

/// With no number of repeats, it takes as many as fit in about a second.
StageTiming time_repeats(int repeats, const Repeat& run);

/// Starts with no scratch memory, so that the stage's peak is its own.
StageTiming time_stage(kernels::Backend& backend, std::string_view stage, size_t volume_bytes,
                       const std::function<StageTiming()>& time);

}  // namespace isolens
