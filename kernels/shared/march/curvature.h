// How sharply a field bends anywhere. A smooth one, such as a computed field, can be marched in longer steps.
#pragma once

#include "kernels/shared/march/macro_cells.h"
#include "kernels/shared/maths/atomics.h"

namespace isolens::kernels {

/// Finds the largest second difference for a step of one voxel, along the axes and three diagonals. An
/// element is a macro cell.
struct MeasureCurvature {
  ScalarField field;
  MacroGrid grid;
  /// Once the result is past this, the search stops, and the result is any larger number.
  float limit;
  /// The bits of a positive float rise with its value. They start at zero.
  uint32_t* largest_bits;

  ISOLENS_SHARED void operator()(size_t cell) const {
    if (float_from_bits(load_shared(*largest_bits)) > limit) return;
    const Int3& dims = field.voxels.dims;
    const int side = 1 << grid.shift;
    float largest_bend = 0;
    for_each_in_cube(voxel_of(grid.dims, cell) * side, side + 1, dims, [&](const Int3& voxel) {
      const float twice = 2 * field.at_voxel(voxel);
      for (int way = 0; way < 6; ++way) {
        const Int3 step = along(way % 3, 1) + along((way + 1) % 3, way / 3);
        if (smallest(voxel - step) < 0 || largest(voxel + step - dims) >= 0) continue;
        const float bend = fabsf(field.at_voxel(voxel - step) + field.at_voxel(voxel + step) - twice);
        largest_bend = larger(is_finite(bend) ? bend * (way < 3 ? 1 : 0.5F) : INFINITY, largest_bend);
      }
    });
    raise_shared(*largest_bits, bits_of(largest_bend));
  }
};

}  // namespace isolens::kernels
