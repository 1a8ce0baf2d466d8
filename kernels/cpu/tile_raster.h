// One thread's share of rasterizing, compiled for each instruction set and chosen at run time.
#pragma once

#include <functional>
#include <span>

#include "kernels/cpu/binning.h"
#include "kernels/cpu/row_resolve.h"

namespace isolens::kernels::cpu {

/// Takes a box that is not hidden, and returns the groups of primitives that it stood for.
using OpenBox = std::function<std::span<const Group>(const Group& box)>;

/// Draws the groups in their order, and skips those that are hidden by then. The order changes no result.
/// With `open_box` they are only boxes. If it throws, nothing has been resolved.
void draw_tile(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
               const Resolver& resolver, const OpenBox& open_box = {});

}  // namespace isolens::kernels::cpu
