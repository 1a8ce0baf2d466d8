#pragma once

#include "kernels/shared/lighting.h"

namespace isolens::kernels::cpu {

/// Pixels [first, end) of the viewport's rectangle.
void shade_pixels(const Shading& shading, size_t first, size_t end);

}  // namespace isolens::kernels::cpu
