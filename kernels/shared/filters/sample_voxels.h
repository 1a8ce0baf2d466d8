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

/// It is NaN beyond the outer voxels' faces.
ISOLENS_SHARED float nearest_value(const Voxels& voxels, const Float3& position) {
  const Float3 from_corner = position + Float3{0.5F, 0.5F, 0.5F};
  const bool is_inside =
      smallest(from_corner) >= 0 && smallest(convert<float>(voxels.dims) - from_corner) > 0;
  if (!is_inside || !is_finite(dot(position, position))) return NAN;
  return static_cast<float>(voxel_value(voxels, convert<int>(from_corner)));
}

/// The two voxels around a coordinate, and how far it is toward the second.
struct Between {
  int low, high;
  float share;

  ISOLENS_SHARED Between(float coordinate, int count, bool is_periodic) {
    const auto period = static_cast<float>(count);
    if (is_periodic) coordinate -= period * floorf(coordinate / period);
    coordinate = clamped(coordinate, 0.0F, period);
    low = smaller(static_cast<int>(coordinate), count - 1);
    high = low + 1;
    if (high == count) high = is_periodic ? 0 : low;
    share = coordinate - static_cast<float>(low);
  }

  ISOLENS_SHARED float mix(float at_low, float at_high) const { return at_low + (at_high - at_low) * share; }
};

/// Interpolates trilinearly at a position in voxel coordinates. It gives NaN beyond the outer voxels' faces,
/// unless the grid repeats. `to_float` converts each voxel.
template <class ToFloat>
ISOLENS_SHARED float interpolated(const Voxels& voxels, const Float3& position, bool is_periodic,
                                  ToFloat to_float) {
  const bool is_outside =
      smallest(position) < -0.5F || largest(position - convert<float>(voxels.dims)) > -0.5F;
  if (is_outside && !is_periodic) return NAN;
  const Between x(position.x, voxels.dims.x, is_periodic);
  const Between y(position.y, voxels.dims.y, is_periodic);
  const Between z(position.z, voxels.dims.z, is_periodic);
  return with_stored_type(voxels.type, [&](auto type) {
    const auto in_row = [&](int row, int slice) {
      const auto* const data =
          static_cast<const decltype(type)*>(voxels.data) + voxel_offset(voxels.dims, {0, row, slice});
      return x.mix(to_float(to_real(data[x.low])), to_float(to_real(data[x.high])));
    };
    return z.mix(y.mix(in_row(y.low, z.low), in_row(y.high, z.low)),
                 y.mix(in_row(y.low, z.high), in_row(y.high, z.high)));
  });
}

/// Works in floats throughout.
ISOLENS_SHARED float interpolated_value(const Voxels& voxels, const Float3& position, bool is_periodic) {
  const float stored =
      interpolated(voxels, position, is_periodic, [](auto value) { return static_cast<float>(value); });
  return stored * static_cast<float>(voxels.slope) + static_cast<float>(voxels.intercept);
}

/// Applies the slope and the intercept to each voxel in doubles, so they may bring any values within reach of
/// a float.
ISOLENS_RARE float precisely_interpolated_value(const Voxels& voxels, const Float3 position,
                                                bool is_periodic) {
  // Interpolating between values of this size cannot overflow.
  constexpr double largest_size = 1e37;
  return interpolated(voxels, position, is_periodic, [&](auto stored) {
    const double value = static_cast<double>(stored) * voxels.slope + voxels.intercept;
    return static_cast<float>(is_nan(value) ? value : clamped(value, -largest_size, largest_size));
  });
}

}  // namespace isolens::kernels
