// Where on the screen a brick's surface can lie, before any of it is known. Every bound errs on the side of
// being seen.
#pragma once

#include "kernels/shared/cubes/extraction.h"
#include "kernels/shared/raster/screen.h"

namespace isolens::kernels {

/// A brick is tested as four cubes, whose bounds are far tighter than those of the long whole.
inline constexpr int cubes_per_brick = brick_length / brick_side;

/// Has a bit for each of the cube's columns.
ISOLENS_SHARED uint32_t columns_of_cube(int cube) { return ((1U << brick_side) - 1) << (cube * brick_side); }

struct ScreenBounds {
  /// It lies within the viewport's rectangle, and is empty for what is out of view.
  PixelRect area;
  /// No fragment is nearer.
  float nearest = 0;
};

/// A box with its sides along the axes.
struct CentredBox {
  Float3 centre, half;

  /// How far a form strays within the box from its value at the centre.
  ISOLENS_SHARED float spread(const Float3& slope) const {
    return fabsf(slope.x) * half.x + fabsf(slope.y) * half.y + fabsf(slope.z) * half.z;
  }
  /// This bounds, several times over, what rounding adds to that.
  ISOLENS_SHARED float error(const LinearForm& form) const {
    constexpr float relative_error = 0x1p-19F;
    const CentredBox all{{}, Float3{fabsf(centre.x), fabsf(centre.y), fabsf(centre.z)} + half};
    return (all.spread(form.slope) + fabsf(form.offset)) * relative_error;
  }
  /// Bounds how far `form - ratio * w` strays.
  ISOLENS_SHARED float spread_beside(const LinearForm& form, const LinearForm& w, float ratio) const {
    return spread(form.slope - w.slope * ratio) + error(form) + error(w) * fabsf(ratio);
  }
};

/// How many pixels a primitive may reach beyond its vertices.
ISOLENS_SHARED float primitive_reach(const Screen& screen) {
  constexpr float snapping = 1.0F / 16;
  const bool has_points = screen.batch.primitive == Primitive::points;
  return snapping + (has_points ? screen.batch.point_radius * screen.pixels_per_ndc * (1 + snapping) : 0);
}

/// A box that reaches behind the camera has no bounds on the screen, but it may still lie beyond one side.
ISOLENS_SHARED bool lies_beside_view(const Screen& screen, const CentredBox& box) {
  // A face that passes the camera is moved by up to this many pixels when its other end snaps.
  constexpr float long_edge_margin = 8;
  const float margin = long_edge_margin + primitive_reach(screen);
  const LinearForm& w = screen.batch.projection.w;
  const PixelRect& rect = screen.viewport.rect;
  const Float2 first = screen.position({rect.left, rect.top, 0});
  const Float2 last = screen.position({rect.right, rect.bottom, 0});
  const auto is_beyond = [&](const LinearForm& form, float side, float outward) {
    return (form(box.centre) - side * w(box.centre)) * outward > box.spread_beside(form, w, side);
  };
  return is_beyond(screen.to_x, first.x - margin, -1) || is_beyond(screen.to_x, last.x + margin, 1) ||
         is_beyond(screen.to_y, first.y - margin, -1) || is_beyond(screen.to_y, last.y + margin, 1);
}

ISOLENS_SHARED ScreenBounds bounds_of(const Screen& screen, const CentredBox& box) {
  const Projection& projection = screen.batch.projection;
  const float z = projection.z(box.centre);
  const float z_spread = box.spread(projection.z.slope) + box.error(projection.z);
  if (z + z_spread < projection.near_plane) return {};
  const float w = projection.w(box.centre);
  const float w_spread = box.spread(projection.w.slope) + box.error(projection.w);
  if (!(w - w_spread > 0)) return {lies_beside_view(screen, box) ? PixelRect{} : screen.viewport.rect, 0};

  // With r the ratio at the centre, x / w - r is (x - r w) / w, whose numerator is linear.
  const float inverse_w = 1 / w;
  const float most_inverse_w = 1 / (w - w_spread);
  const Float2 centre{screen.to_x(box.centre) * inverse_w, screen.to_y(box.centre) * inverse_w};
  const float margin = primitive_reach(screen);
  const Float2 half{box.spread_beside(screen.to_x, projection.w, centre.x) * most_inverse_w + margin,
                    box.spread_beside(screen.to_y, projection.w, centre.y) * most_inverse_w + margin};
  if (!is_finite(centre.x + centre.y + half.x + half.y)) return {screen.viewport.rect, 0};
  const float lift = fabsf(screen.batch.point_lift) * (w + w_spread);
  return {
      screen.pixels_around({centre.x - half.x, centre.y - half.y}, {centre.x + half.x, centre.y + half.y}),
      larger(z - z_spread - lift, 0.0F)};
}

/// Bounds `count` cubes of a brick from `first_cube` on. Edits may move its vertices by `reach` voxels.
ISOLENS_SHARED ScreenBounds bounds_of_cubes(const Screen& screen, const Extraction& extraction, Int3 origin,
                                            int first_cube, int count, float reach) {
  const auto kept = [&](Int3 voxel) {
    // Even the vertices of caps lie within the crop box.
    const CropBox& box = extraction.box;
    return extraction.position({clamped(voxel.x, box.first.x, box.last.x),
                                clamped(voxel.y, box.first.y, box.last.y),
                                clamped(voxel.z, box.first.z, box.last.z)});
  };
  const Int3 start = origin + Int3{first_cube * brick_side, 0, 0};
  const Float3 low = kept(start);
  const Float3 high = kept(start + Int3{count * brick_side, brick_side, brick_side});
  return bounds_of(screen, {(low + high) * 0.5F, (high - low) * 0.5F + Float3{reach, reach, reach}});
}

}  // namespace isolens::kernels
