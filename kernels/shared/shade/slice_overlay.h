// What is laid over the voxels of a slice. Each overlay reads a volume of its own, on any grid. Colours are
// mixed in sRGB, as in other programs' slices.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "kernels/shared/labels/label_rows.h"
#include "kernels/shared/shade/srgb_blend.h"
#include "kernels/shared/stretch.h"

namespace isolens::kernels {

struct SliceOverlay {
  /// `greys` stands in for the slice itself, where that does not follow the grid.
  enum class Kind : uint8_t { greys, heat, filled_labels, outlined_labels };
  /// A heat map has this many colours.
  static constexpr int heat_steps = 256;

  Kind kind = Kind::greys;
  /// These take a point to the volume's even coordinates.
  LinearForm x, y, z;
  /// Values are scaled so that the range that is shown runs from 0 to 1. Labels are codes.
  Voxels voxels;
  Stretch stretch;
  /// There is one for each code, or for each step of a heat map. Their alpha is the opacity.
  const Rgba8* colours = nullptr;
  /// An outline reaches this far into its label, in the units of the points.
  float line_width = 1;

  ISOLENS_SHARED Float3 voxel_at(const Float3& point) const {
    return stretch.voxel_at({x(point), y(point), z(point)});
  }

  ISOLENS_SHARED uint32_t code_under(const Float3& point) const {
    const Float3 voxel = voxel_at(point);
    const auto nearest = [](float place) {
      return static_cast<int>(clamped(place, -1.0F, 0x1p30F) + 1.5F) - 1;
    };
    return code_at(voxels.data, voxels.type, voxels.dims,
                   {nearest(voxel.x), nearest(voxel.y), nearest(voxel.z)});
  }

  ISOLENS_SHARED Rgba8 label_colour(const Float3& point) const {
    const uint32_t code = code_under(point);
    if (kind == Kind::filled_labels || code == 0) return colours[code];
    for (int side = 0; side < 4; ++side) {
      if (code_under(point + along(side / 2, side % 2 == 0 ? line_width : -line_width)) != code)
        return colours[code];
    }
    return colours[0];
  }

  ISOLENS_SHARED Rgba8 colour_at(const Float3& point) const {
    if (kind >= Kind::filled_labels) return label_colour(point);
    const Float3 voxel = voxel_at(point);
    float share = precisely_interpolated_value(voxels, voxel, false);
    // NaN marks what lies outside a mask, and must not eat into the voxels beside it.
    if (is_nan(share)) share = nearest_value(voxels, voxel);
    if (is_nan(share) || (kind == Kind::heat && share < 0)) return {0, 0, 0, 0};
    const auto step = static_cast<uint8_t>(round_to_int(clamped(share, 0.0F, 1.0F) * (heat_steps - 1)));
    return kind == Kind::heat ? colours[step] : Rgba8{step, step, step, 255};
  }
};

/// The first is the lowest. They are in the back end's memory.
struct SliceOverlays {
  const SliceOverlay* all = nullptr;
  int count = 0;
};

ISOLENS_RARE Rgba8 overlaid(const SliceOverlays overlays, const Float3 point, Rgba8 under) {
  for (int index = 0; index < overlays.count; ++index) {
    const Rgba8 over = overlays.all[index].colour_at(point);
    if (over.alpha != 0) under = laid_over(over, under);
  }
  return under;
}

}  // namespace isolens::kernels
