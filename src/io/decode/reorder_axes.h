#pragma once

#include <memory>
#include <span>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

/// Transposes an array so that its axis `order[0]` varies fastest, then `order[1]`, and so on. `sizes` are
/// those before, fastest first. It needs a second copy for a moment, unless nothing has to move.
void reorder_axes(std::unique_ptr<std::byte[]>& data, ScalarType type, std::span<const uint64_t> sizes,
                  std::span<const size_t> order, Progress& progress);

}  // namespace isolens
