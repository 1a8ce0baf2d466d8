// Converts between our arrays and those of tensor libraries, whose indices have 64 bits.
#pragma once

#include "kernels/shared/maths/atomics.h"
#include "kernels/shared/vector.h"

namespace isolens::kernels {

/// Copies indices that nobody has checked. One that is out of range becomes `least` and raises the flag, so
/// that the kernels which follow stay within their arrays.
template <class Index>
struct CheckIndices {
  const Index* from;
  int32_t* to;
  int32_t least;
  int32_t end;
  uint32_t* has_bad_index;

  ISOLENS_SHARED void operator()(size_t element) const {
    const Index index = from[element];
    const bool is_bad = index < least || index >= end;
    if (is_bad) store_shared(*has_bad_index, 1U);
    to[element] = is_bad ? least : static_cast<int32_t>(index);
  }
};

struct WidenIndices {
  const int32_t* from;
  int64_t* to;

  ISOLENS_SHARED void operator()(size_t element) const { to[element] = from[element]; }
};

struct ScalePoints {
  const Float3* from;
  Float3* to;
  Float3 scale;
  float offset;

  ISOLENS_SHARED void operator()(size_t element) const {
    const Float3 point = from[element];
    to[element] = {point.x * scale.x + offset, point.y * scale.y + offset, point.z * scale.z + offset};
  }
};

}  // namespace isolens::kernels
