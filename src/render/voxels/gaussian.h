#pragma once

#include <glm/mat3x3.hpp>
#include <vector>

#include "kernels/shared/filters/blur.h"

namespace isolens {

/// Returns one-dimensional filters that together make a Gaussian which is round in the world. There are at
/// most three when the axes are at right angles, and else at most six. `sigma` is in voxels of the finest
/// axis.
std::vector<kernels::BlurPass> gaussian_passes(const glm::dmat3& axes, double sigma);

}  // namespace isolens
