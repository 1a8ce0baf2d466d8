// Jobs that make a box of voxels from a volume: wrapped, masked or blurred.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/cubes/extraction.h"

namespace isolens::kernels {

/// An array of voxels, x fastest, and where it lies in a volume. It may reach beyond a periodic one.
struct VoxelBox {
  Int3 first{};
  Int3 dims{};

  size_t count() const { return static_cast<size_t>(dims.x) * dims.y * dims.z; }
  ISOLENS_SHARED Int3 voxel(size_t index) const {
    const size_t row = index / dims.x;
    const size_t slice = row / dims.y;
    return first + Int3{static_cast<int>(index - row * dims.x), static_cast<int>(row - slice * dims.y),
                        static_cast<int>(slice)};
  }
  ISOLENS_SHARED int64_t offset(Int3 voxel) const { return BrickGrid{dims}.offset(voxel - first); }
  ISOLENS_SHARED bool holds(Int3 voxel) const {
    return smallest(voxel - first) >= 0 && smallest(first + dims - voxel) > 0;
  }
};

ISOLENS_SHARED int wrapped(int index, int count) {
  return index >= 0 && index < count ? index : (index % count + count) % count;
}

/// Fills a box with stored values, or with ones where they are the label. An element is a voxel of the box.
template <class Real>
struct CopyVoxels {
  const void* from;
  ScalarType type;
  /// It repeats along each axis.
  VoxelBox from_box;
  Real* to;
  VoxelBox to_box;
  bool is_mask = false;
  /// The stored values that are the label.
  double first_label = 0, last_label = 0;

  ISOLENS_SHARED Int3 source_of(size_t index) const {
    const Int3 voxel = to_box.voxel(index) - from_box.first;
    return {wrapped(voxel.x, from_box.dims.x), wrapped(voxel.y, from_box.dims.y),
            wrapped(voxel.z, from_box.dims.z)};
  }

  template <class Stored>
  ISOLENS_SHARED Real mask_of(Stored stored) const {
    const auto value = to_comparable(stored);
    const bool is_label = (value >= static_cast<ComparableFor<Stored>>(first_label)) &
                          (value <= static_cast<ComparableFor<Stored>>(last_label));
    return is_label ? Real{1} : Real{0};
  }

  ISOLENS_SHARED void operator()(size_t index) const {
    const int64_t offset = BrickGrid{from_box.dims}.offset(source_of(index));
    to[index] = with_stored_type(type, [&](auto zero) {
      const auto stored = static_cast<const decltype(zero)*>(from)[offset];
      return is_mask ? mask_of(stored) : static_cast<Real>(to_real(stored));
    });
  }
};

inline constexpr int max_blur_radius = 32;

/// A symmetric filter along one direction of the grid.
struct BlurPass {
  Int3 step{};
  int radius = 0;
  /// These weigh the voxels from one step away to `radius` steps. The centre has the rest.
  float weights[max_blur_radius]{};
};

/// What one neighbour adds to a voxel. Blurring differences keeps a constant exact, and lets a neighbour that
/// is missing or not finite count as the voxel itself. A voxel that is not finite stays as it is.
template <class Real>
ISOLENS_SHARED Real blur_term(Real neighbour, Real centre, float weight) {
  const Real term = (neighbour - centre) * weight;
  return is_finite(term) ? term : Real{0};
}

/// An element is a voxel of `to_box`, which lies within `from_box`.
template <class Real>
struct Blur {
  const Real* from;
  VoxelBox from_box;
  Real* to;
  VoxelBox to_box;
  BlurPass pass;

  ISOLENS_SHARED void operator()(size_t index) const {
    const Int3 voxel = to_box.voxel(index);
    const Real* const own = from + from_box.offset(voxel);
    const int64_t stride = BrickGrid{from_box.dims}.offset(pass.step);
    const Real centre = *own;
    Real change = 0;
    for (int distance = pass.radius; distance > 0; --distance) {
      const float weight = pass.weights[distance - 1];
      if (from_box.holds(voxel - pass.step * distance))
        change += blur_term(own[-distance * stride], centre, weight);
      if (from_box.holds(voxel + pass.step * distance))
        change += blur_term(own[distance * stride], centre, weight);
    }
    to[index] = centre + change;
  }
};

}  // namespace isolens::kernels
