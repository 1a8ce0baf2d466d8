// The corners of the box that two voxels span.
#pragma once

#include <algorithm>

#include "kernels/shared/vector.h"

namespace isolens {

inline kernels::Int3 lower_corner(const kernels::Int3& a, const kernels::Int3& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
inline kernels::Int3 upper_corner(const kernels::Int3& a, const kernels::Int3& b) {
  return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

}  // namespace isolens
