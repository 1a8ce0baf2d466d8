// A volume's values, after slope and intercept.
#pragma once

#include "kernels/surface_options.h"

namespace isolens::kernels {

ISOLENS_SHARED size_t voxel_offset(const Int3& dims, const Int3& voxel) {
  return (static_cast<size_t>(voxel.z) * dims.y + voxel.y) * dims.x + voxel.x;
}

ISOLENS_SHARED double voxel_value(const Voxels& voxels, const Int3& voxel) {
  const size_t offset = voxel_offset(voxels.dims, voxel);
  const double stored = with_stored_type(voxels.type, [&](auto type) {
    return static_cast<double>(to_real(static_cast<const decltype(type)*>(voxels.data)[offset]));
  });
  return stored * voxels.slope + voxels.intercept;
}

/// Trilinear, at a position in voxel coordinates. NaN beyond the outer voxels' far faces.
ISOLENS_SHARED float interpolated_value(const Voxels& voxels, const Float3& position) {
  const Int3 last = voxels.dims - Int3{1, 1, 1};
  const Float3 end = convert<float>(last);
  if (smallest(position) < -0.5F || largest(position - end) > 0.5F) return float_from_bits(0x7fc00000U);
  const Float3 inside{clamped(position.x, 0.0F, end.x), clamped(position.y, 0.0F, end.y),
                      clamped(position.z, 0.0F, end.z)};
  const Int3 low = convert<int>(inside);
  const Float3 share = inside - convert<float>(low);
  const size_t first = voxel_offset(voxels.dims, low);
  const size_t across = low.x < last.x ? 1 : 0;
  const size_t down = low.y < last.y ? voxels.dims.x : 0;
  const size_t deeper = low.z < last.z ? voxel_offset(voxels.dims, {0, 0, 1}) : 0;
  const float stored = with_stored_type(voxels.type, [&](auto type) {
    const auto* const data = static_cast<const decltype(type)*>(voxels.data) + first;
    const auto mix = [](float from, float to, float part) { return from + (to - from) * part; };
    const auto in_row = [&](size_t row) {
      return mix(static_cast<float>(to_real(data[row])), static_cast<float>(to_real(data[row + across])),
                 share.x);
    };
    return mix(mix(in_row(0), in_row(down), share.y), mix(in_row(deeper), in_row(deeper + down), share.y),
               share.z);
  });
  return stored * static_cast<float>(voxels.slope) + static_cast<float>(voxels.intercept);
}

}  // namespace isolens::kernels
