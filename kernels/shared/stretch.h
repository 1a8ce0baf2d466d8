// A stretched grid has voxels at uneven distances along each axis. Its "even coordinates" are those of the
// even grid that has the same ends and as many voxels, so one matrix still takes them to the world.
#pragma once

#include "kernels/shared/vector.h"

namespace isolens::kernels {

struct StretchedAxis {
  /// These are the even coordinates of at least two voxels, and they rise. It is null on an even grid.
  const float* places = nullptr;
  int count = 0;

  /// A voxel beyond the grid gets the place of the nearest one.
  ISOLENS_SHARED float place_of_voxel(int voxel) const { return places[clamped(voxel, 0, count - 1)]; }

  /// Takes a voxel coordinate to an even one. Beyond the ends, the outermost step goes on.
  template <class Real>
  ISOLENS_SHARED Real place_of(Real voxel) const {
    if (places == nullptr) return voxel;
    const int low = cell_of(voxel);
    return places[low] + (Real{places[low + 1]} - places[low]) * (voxel - static_cast<Real>(low));
  }

  /// This is the inverse of `place_of`.
  template <class Real>
  ISOLENS_SHARED Real voxel_at(Real place) const {
    if (places == nullptr) return place;
    int low = 0;
    for (int high = count - 1; high - low > 1;) {
      const int middle = (low + high) / 2;
      (places[middle] <= place ? low : high) = middle;
    }
    return static_cast<Real>(low) + (place - places[low]) / (Real{places[low + 1]} - places[low]);
  }

  /// The length of one voxel in even coordinates, taken by the same central differences as a gradient is.
  ISOLENS_SHARED float step_at(float voxel) const {
    const auto step_of = [&](int index) {
      const int before = larger(index - 1, 0);
      const int after = smaller(index + 1, count - 1);
      return (places[after] - places[before]) / static_cast<float>(after - before);
    };
    const int low = cell_of(voxel);
    return step_of(low) + (step_of(low + 1) - step_of(low)) * (voxel - static_cast<float>(low));
  }

  /// The same axis for a box that starts at voxel `first`.
  StretchedAxis from(int first) const { return {places + first, count - first}; }

  bool operator==(const StretchedAxis&) const = default;

 private:
  template <class Real>
  ISOLENS_SHARED int cell_of(Real voxel) const {
    return static_cast<int>(clamped(voxel, Real{0}, static_cast<Real>(count - 2)));
  }
};

/// Either all axes of a grid have places, or none has.
struct Stretch {
  StretchedAxis x, y, z;

  StretchedAxis along(int axis) const { return axis == 0 ? x : (axis == 1 ? y : z); }
  ISOLENS_SHARED bool is_even() const { return x.places == nullptr; }
  ISOLENS_SHARED Float3 place_of(const Float3& voxel) const {
    return {x.place_of(voxel.x), y.place_of(voxel.y), z.place_of(voxel.z)};
  }
  ISOLENS_SHARED Float3 voxel_at(const Float3& place) const {
    return {x.voxel_at(place.x), y.voxel_at(place.y), z.voxel_at(place.z)};
  }
  ISOLENS_SHARED Float3 steps_at(const Float3& voxel) const {
    return {x.step_at(voxel.x), y.step_at(voxel.y), z.step_at(voxel.z)};
  }

  bool operator==(const Stretch&) const = default;
};

}  // namespace isolens::kernels
