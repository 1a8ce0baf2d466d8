#pragma once

#include <cstdint>
#include <vector>

#include "base/progress.h"
#include "kernels/surface_options.h"

namespace isolens {

/// These describe the finite values, after slope and intercept. They are all zero when there are none.
struct Statistics {
  double min = 0;
  double max = 0;
  double mean = 0;
  uint64_t finite_count = 0;

  bool is_constant() const { return min == max; }
};

/// The voxels are on the host. The result is the same at any thread count.
Statistics compute_statistics(const kernels::Voxels& voxels, const Progress& progress);

/// Returns the statistics of the values of all parts together.
Statistics combined(const std::vector<Statistics>& parts);

}  // namespace isolens
