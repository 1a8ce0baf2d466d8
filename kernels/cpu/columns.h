// Structs stored member by member, which lets the compiler vectorise a loop of the shared maths over them.
#pragma once

#include "kernels/shared/vector.h"

namespace isolens::kernels::cpu {

template <class T, int Length>
struct Vec3Columns {
  alignas(64) T x[Length], y[Length], z[Length];

  ISOLENS_SHARED Vec3<T> operator[](int i) const { return {x[i], y[i], z[i]}; }
  ISOLENS_SHARED void set(int i, const Vec3<T>& value) {
    x[i] = value.x;
    y[i] = value.y;
    z[i] = value.z;
  }
};

/// A vector at each corner of some faces.
template <int Length>
struct CornerColumns {
  Vec3Columns<float, Length> a, b, c;
};

}  // namespace isolens::kernels::cpu
