#pragma once

#include "kernels/shared/vector.h"

namespace isolens::kernels {

/// Takes a place in a grid over the image, and a depth, back to view space.
struct ViewRays {
  /// Column 0 and row 0 lie at `left` and `top` in NDC, and each further one has `step` less.
  float left = 0, top = 0, step = 0;
  /// This is the length of one NDC unit at a depth of one.
  float spread = 1;
  bool is_perspective = false;

  ISOLENS_SHARED float unit_at(float depth) const { return is_perspective ? spread * depth : spread; }
  ISOLENS_SHARED Float3 position(int column, int row, float depth) const {
    const float unit = unit_at(depth);
    return {(left - static_cast<float>(column) * step) * unit, (top - static_cast<float>(row) * step) * unit,
            depth};
  }
  bool operator==(const ViewRays&) const = default;
};

}  // namespace isolens::kernels
