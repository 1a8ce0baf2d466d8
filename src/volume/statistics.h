#pragma once

#include <vector>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

/// The result is the same at any thread count. `progress` is only asked whether to stop.
Statistics compute_statistics(const Volume& volume, Progress& progress, int frame = 0);
/// Of each frame.
std::vector<Statistics> compute_all_statistics(const Volume& volume, Progress& progress);

/// Of the values of all parts together.
Statistics combined(const std::vector<Statistics>& parts);

}  // namespace isolens
