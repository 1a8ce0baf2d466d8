// Measures each label's part of one mesh.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/maths/atomics.h"

namespace isolens::kernels {

/// The sums are in fixed point, so that no order of threads changes them.
struct LabelSums {
  static constexpr double units = 0x1p24;

  SharedSum twice_area;
  /// This is six times the volume, in voxels.
  SharedSum six_volumes;
};

/// An element is a run of faces.
struct MeasureLabels {
  static constexpr uint32_t faces_per_run = 64;

  const Float3* positions;
  const Face* faces;
  const uint32_t* codes;
  uint32_t face_count;
  /// Takes a face's normal in voxels to its normal in the world, up to a factor.
  Matrix3<double> cofactors;
  /// A face that lies in a side of this box is a cap, which adds no area.
  Float3 first, last;
  LabelSums* sums;

  ISOLENS_SHARED bool is_cap(const Float3& a, const Float3& b, const Float3& c) const {
    for (int axis = 0; axis < 3; ++axis) {
      const Float3 places{component(a, axis), component(b, axis), component(c, axis)};
      if (largest(places) <= component(first, axis) || smallest(places) >= component(last, axis)) return true;
    }
    return false;
  }

  ISOLENS_SHARED void operator()(size_t run) const {
    const Face* const own = faces + run * faces_per_run;
    const auto count =
        static_cast<uint32_t>(smaller<size_t>(faces_per_run, face_count - run * faces_per_run));
    for (uint64_t rest = ~uint64_t{0} >> (faces_per_run - count); rest != 0;) {
      const uint32_t code = codes[own[lowest_bit(rest)].x];
      double twice_area = 0;
      double six_volumes = 0;
      for (uint64_t others = rest; others != 0; others &= others - 1) {
        const Face face = own[lowest_bit(others)];
        if (codes[face.x] != code) continue;
        rest ^= uint64_t{1} << lowest_bit(others);
        const Double3 a = convert<double>(positions[face.x]);
        const Double3 normal =
            cross(convert<double>(positions[face.y]) - a, convert<double>(positions[face.z]) - a);
        const Double3 in_world = cofactors * normal;
        if (!is_cap(positions[face.x], positions[face.y], positions[face.z]))
          twice_area += sqrt(dot(in_world, in_world));
        six_volumes += dot(a, normal);
      }
      const auto fixed = [](double sum) { return static_cast<SharedSum>(llrint(sum * LabelSums::units)); };
      accumulate(sums[code].twice_area, fixed(twice_area));
      accumulate(sums[code].six_volumes, fixed(six_volumes));
    }
  }
};

}  // namespace isolens::kernels
