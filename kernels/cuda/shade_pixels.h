#pragma once

#include "kernels/cuda/device.h"
#include "kernels/draw_options.h"

namespace isolens::kernels::cuda {

void shade_pixels(const Device& device, const Shading& shading);

}  // namespace isolens::kernels::cuda
