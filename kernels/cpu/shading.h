#pragma once

#include "kernels/shared/shade/pixel.h"

namespace isolens::kernels::cpu {

/// Shades the pixels [first, end), counted from the first row below the margin.
void shade_pixels(const Shading& shading, size_t first, size_t end);

}  // namespace isolens::kernels::cpu
