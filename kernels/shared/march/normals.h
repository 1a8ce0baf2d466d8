// The normals that light a volume: one for each voxel, in three bytes, along the world's axes. A weak
// gradient gives a short normal, so that noise in even tissue is not lit as if it were a surface.
#pragma once

#include "kernels/shared/march/field.h"

namespace isolens::kernels {

struct NormalField {
  /// With none, each normal is worked out when it is needed, with the same result.
  const uint32_t* words = nullptr;
  /// Takes the differences across a voxel to a normal, which counts in full from a length of one.
  Matrix3<float> from_gradient;

  ISOLENS_SHARED uint32_t word_at(const ScalarField& field, const Int3& voxel) const {
    const float own = field.at_voxel(voxel);
    // Beside a border or a voxel with no data, the difference is taken on one side.
    const auto slope_along = [&](int axis) {
      const int index = component(voxel, axis);
      const float before = index > 0 ? field.at_voxel(voxel - along(axis, 1)) : NAN;
      const float after =
          index + 1 < component(field.voxels.dims, axis) ? field.at_voxel(voxel + along(axis, 1)) : NAN;
      if (is_finite(before) && is_finite(after)) return (after - before) / 2;
      return is_finite(after) ? after - own : own - before;
    };
    const auto finite = [](float slope) { return is_finite(slope) ? slope : 0; };
    Float3 gradient{finite(slope_along(0)), finite(slope_along(1)), finite(slope_along(2))};
    if (!field.stretch.is_even()) {
      const Float3 steps = field.stretch.steps_at(convert<float>(voxel));
      gradient = {gradient.x / steps.x, gradient.y / steps.y, gradient.z / steps.z};
    }
    const Float3 normal = from_gradient * gradient;
    const float scale = 127 / sqrtf(larger(dot(normal, normal), 1.0F));
    const auto to_code = [&](float part) {
      return static_cast<uint32_t>(clamped(finite(part * scale) + 128.5F, 1.0F, 255.0F));
    };
    return to_code(normal.x) | to_code(normal.y) << 8 | to_code(normal.z) << 16;
  }

  /// The result points toward lower values, and is at most about one long.
  /// Unless `Stored` is void, the words must be there.
  template <class Stored>
  ISOLENS_SHARED Float3 in_cell(const ScalarField& field, const GridCell& cell) const {
    const Float3 sums = !std::is_void_v<Stored> || words != nullptr
                            ? blend_bytes(words, field.voxels.dims, cell)
                            : blend_afresh(*this, field, cell.first, cell.share);
    constexpr float zero = 128 * 256;
    return (sums - Float3{zero, zero, zero}) * (1.0F / (127 * 256));
  }

 private:
  ISOLENS_RARE static uint32_t word_afresh(const NormalField& normals, const ScalarField& field,
                                           const Int3 voxel) {
    return normals.word_at(field, voxel);
  }
  ISOLENS_RARE static Float3 blend_afresh(const NormalField& normals, const ScalarField& field,
                                          const Int3 first, const Float3 share) {
    return blend_bytes(
        share, [&](int x, int y, int z) { return word_afresh(normals, field, first + Int3{x, y, z}); });
  }
};

/// An element is a voxel.
struct PackNormals {
  ScalarField field;
  NormalField normals;
  uint32_t* words;

  ISOLENS_SHARED void operator()(size_t voxel) const {
    words[voxel] = normals.word_at(field, voxel_of(field.voxels.dims, voxel));
  }
};

}  // namespace isolens::kernels
