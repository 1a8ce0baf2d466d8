#pragma once

#include "core/progress.h"
#include "core/volume.h"

namespace isolens {

/// The result is the same at any thread count. `progress` is only asked whether to stop.
Statistics compute_statistics(const Volume& volume, Progress& progress, int frame = 0);

}  // namespace isolens
