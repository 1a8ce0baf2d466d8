// The coarse search: small views from all round, at several levels.
#pragma once

#include <span>

#include "base/progress.h"
#include "fit/estimate.h"
#include "fit/pyramid.h"
#include "fit/target.h"
#include "kernels/backend.h"

namespace isolens::fit {

/// At most `count` views of the pyramid's surface that are like the target and unlike each other, best
/// first. Reports progress from 0 to `share`.
std::vector<Estimate> search_views(kernels::Backend& backend, Pyramid& pyramid, const Target& target,
                                   std::span<const double> levels, size_t count, Progress& progress,
                                   double share);

}  // namespace isolens::fit
