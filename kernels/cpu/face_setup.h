// What a tile needs to know of a face, for one face or for a span of them.
#pragma once

#include "kernels/cpu/columns.h"
#include "kernels/shared/raster/triangle.h"

namespace isolens::kernels::cpu {

/// A face, ready to be drawn at one sample of the pixels of `area`.
struct FaceSetup {
  PixelRect area;
  Coverage coverage;
  DepthPlane plane;
  /// This is the position of the area's first sample.
  Float2 corner;

  /// Only the type of `kind` matters. It is the integer in which SnappedTriangle multiplies.
  template <class Wide>
  ISOLENS_SHARED FaceSetup(const Screen& screen, const ScreenTriangle& triangle, const PixelRect& tile,
                           int sample, Wide kind)
      : plane(screen, triangle) {
    const SnappedTriangle snapped(screen, triangle, kind);
    const PixelRect bounds = snapped.bounds(screen, sample);
    area = bounds.overlap(tile);
    area.right = snapped.is_drawn() ? area.right : area.left;
    // Even for an empty area, the corner stays near the face.
    const Sample first{smaller(area.left, snapped.last_pixel().x), smaller(area.top, snapped.last_pixel().y),
                       sample};
    coverage = snapped.coverage<Wide>(screen, first);
    corner = screen.position(first);
  }
};

/// Faces with no blur are set up this many at a time, on vectors.
constexpr int span_length = 32;

struct FaceSpan {
  Vec3Columns<float, span_length> a, b, c;
  alignas(64) int is_small[span_length];

  ISOLENS_SHARED ScreenTriangle triangle(int i) const {
    return {{a.x[i], a.y[i], a.z[i]}, {b.x[i], b.y[i], b.z[i]}, {c.x[i], c.y[i], c.z[i]}};
  }
};

/// A face is small if it snaps and is narrower than a tile. Any other becomes a point, for which no integer
/// overflows.
ISOLENS_SHARED FaceSpan project_faces(const Screen& screen, const CornerColumns<span_length>& positions) {
  FaceSpan span;
  for (int i = 0; i < span_length; ++i) {
    const ScreenTriangle triangle{screen.project(positions.a[i]), screen.project(positions.b[i]),
                                  screen.project(positions.c[i])};
    const Float3 xs{triangle.a.x, triangle.b.x, triangle.c.x};
    const Float3 ys{triangle.a.y, triangle.b.y, triangle.c.y};
    const bool is_small = triangle.can_snap(screen) &
                          (larger(largest(xs) - smallest(xs), largest(ys) - smallest(ys)) < tile_side - 1);
    const auto kept = [&](const ScreenVertex& vertex) {
      return Float3{is_small ? vertex.x : 0, is_small ? vertex.y : 0, vertex.z};
    };
    span.a.set(i, kept(triangle.a));
    span.b.set(i, kept(triangle.b));
    span.c.set(i, kept(triangle.c));
    span.is_small[i] = is_small ? 1 : 0;
  }
  return span;
}

/// The FaceSetups of small faces, member by member.
struct SetupSpan {
  alignas(64) int edges_at_corner[3][span_length];
  /// The step for each column in the lower 16 bits, and for each row in the upper.
  alignas(64) int edge_steps[3][span_length];
  Vec3Columns<float, span_length> origin;
  alignas(64) int left[span_length], top[span_length], right[span_length], bottom[span_length];
  alignas(64) float slope_x[span_length], slope_y[span_length], nearest[span_length], farthest[span_length];
  alignas(64) float corner_x[span_length], corner_y[span_length];

  ISOLENS_SHARED void set(int i, const FaceSetup& setup) {
    const auto set_edge = [&](int index, const EdgeSteps& edge) {
      edges_at_corner[index][i] = edge.at_corner;
      edge_steps[index][i] = (edge.per_column & 0xffff) | edge.per_row << 16;
    };
    set_edge(0, setup.coverage.first);
    set_edge(1, setup.coverage.second);
    set_edge(2, setup.coverage.third);
    origin.set(i, {setup.plane.origin.x, setup.plane.origin.y, setup.plane.at_origin});
    left[i] = setup.area.left;
    top[i] = setup.area.top;
    right[i] = setup.area.right;
    bottom[i] = setup.area.bottom;
    slope_x[i] = setup.plane.slope.x;
    slope_y[i] = setup.plane.slope.y;
    nearest[i] = setup.plane.nearest;
    farthest[i] = setup.plane.farthest;
    corner_x[i] = setup.corner.x;
    corner_y[i] = setup.corner.y;
  }

  ISOLENS_SHARED Float2 corner(int i) const { return {corner_x[i], corner_y[i]}; }
  ISOLENS_SHARED DepthPlane plane(int i) const {
    DepthPlane plane;
    plane.origin = {origin.x[i], origin.y[i]};
    plane.at_origin = origin.z[i];
    plane.slope = {slope_x[i], slope_y[i]};
    plane.nearest = nearest[i];
    plane.farthest = farthest[i];
    return plane;
  }
};

}  // namespace isolens::kernels::cpu
