// One thread's share of rasterizing, compiled for each instruction set and chosen at run time.
#pragma once

#include <span>

#include "kernels/cpu/binning.h"
#include "kernels/cpu/row_resolve.h"

namespace isolens::kernels::cpu {

/// Draws the groups in their order, and skips those that are hidden by then. The order changes no result.
void draw_tile(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
               const Resolver& resolver);

}  // namespace isolens::kernels::cpu
