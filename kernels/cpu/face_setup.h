// What a tile needs to know of a face, for one face or for a span of them.
#pragma once

#include "kernels/cpu/columns.h"
#include "kernels/shared/triangle.h"

namespace isolens::kernels::cpu {

/// A face, ready to be drawn at one sample of the pixels of `area`.
struct FaceSetup {
  PixelRect area;
  Coverage coverage;
  DepthPlane plane;
  /// Of the area's first sample.
  Float2 corner;

  FaceSetup() = default;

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

/// Faces that are not small become a point, for which no integer overflows.
ISOLENS_SHARED FaceSpan project_faces(const Screen& screen, const uint32_t* faces) {
  CornerColumns<span_length> positions;
  for (int i = 0; i < span_length; ++i)
    positions.gather(i, screen.batch.mesh.positions, screen.batch.mesh.faces[faces[i]]);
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

/// FaceSetups, member by member.
struct SetupSpan {
  Vec3Columns<int, span_length> first, second, third;
  Vec3Columns<float, span_length> origin;
  alignas(64) int left[span_length], top[span_length], right[span_length], bottom[span_length];
  alignas(64) float slope_x[span_length], slope_y[span_length], nearest[span_length], farthest[span_length];
  alignas(64) float corner_x[span_length], corner_y[span_length];

  ISOLENS_SHARED void set(int i, const FaceSetup& setup) {
    const auto steps = [](const EdgeSteps& edge) {
      return Int3{edge.at_corner, edge.per_column, edge.per_row};
    };
    first.set(i, steps(setup.coverage.first));
    second.set(i, steps(setup.coverage.second));
    third.set(i, steps(setup.coverage.third));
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

  ISOLENS_SHARED FaceSetup operator[](int i) const {
    const auto steps = [](const Int3& edge) { return EdgeSteps{edge.x, edge.y, edge.z}; };
    FaceSetup setup;
    setup.area = {left[i], top[i], right[i], bottom[i]};
    setup.coverage = {steps(first[i]), steps(second[i]), steps(third[i])};
    setup.plane.origin = {origin.x[i], origin.y[i]};
    setup.plane.at_origin = origin.z[i];
    setup.plane.slope = {slope_x[i], slope_y[i]};
    setup.plane.nearest = nearest[i];
    setup.plane.farthest = farthest[i];
    setup.corner = {corner_x[i], corner_y[i]};
    return setup;
  }
};

}  // namespace isolens::kernels::cpu
