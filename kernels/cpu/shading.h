#pragma once

#include "kernels/shared/shade/pixel.h"

namespace isolens::kernels::cpu {

/// Pixels [first, end) of those that are shaded.
void shade_pixels(const Shading& shading, size_t first, size_t end);

}  // namespace isolens::kernels::cpu
