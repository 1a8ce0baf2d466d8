// A triangle with a vertex behind the camera or far off the screen, rasterized in homogeneous coordinates.
//
// Nothing is cut into pieces, so the face keeps its id and barycentrics. For each sample, every vertex is
// moved so that the sample is the origin, and the signs of the edge functions are taken exactly. A vertex
// that can snap is snapped here too, so a shared edge gets the same verdict from a SnappedTriangle: the mesh
// stays watertight.
#pragma once

#include "kernels/shared/raster/projected_edge.h"
#include "kernels/shared/raster/triangle.h"

namespace isolens::kernels {

/// Whether all three vertices lie beyond the near plane or beyond one side of the image.
ISOLENS_SHARED bool is_out_of_view(const Screen& screen, const Face& face) {
  const Projection& projection = screen.batch.projection;
  const float margin = 1 + screen.blur_reach;
  const Float2 reach{static_cast<float>(screen.viewport.width) / 2 + margin,
                     static_cast<float>(screen.viewport.height) / 2 + margin};
  const auto sides_passed = [&](uint32_t vertex) {
    const Float3 position = screen.batch.mesh.positions[vertex];
    const float z = projection.z(position);
    const float w = projection.w(position);
    // As in WideTriangle, perspective makes w take the sign of z.
    const float sign = projection.perspective_correct && (z < 0) != (w < 0) ? -1.0F : 1.0F;
    const Float3 point = Float3{screen.to_x(position), screen.to_y(position), w} * sign;
    return (z < projection.near_plane ? 1 : 0) | (point.x < -reach.x * point.z ? 2 : 0) |
           (point.x > reach.x * point.z ? 4 : 0) | (point.y < -reach.y * point.z ? 8 : 0) |
           (point.y > reach.y * point.z ? 16 : 0);
  };
  return (sides_passed(face.x) & sides_passed(face.y) & sides_passed(face.z)) != 0;
}

/// The exact sign of ab - cd.
ISOLENS_SHARED int sign_of_difference(double a, double b, double c, double d) {
  double first = a * b;
  double second = c * d;
  if (first == second) {
    first = fma(a, b, -first);
    second = fma(c, d, -second);
  }
  return (first > second ? 1 : 0) - (first < second ? 1 : 0);
}

class WideTriangle {
 public:
  ISOLENS_SHARED WideTriangle(const Screen& screen, const Face& face)
      : a_(corner(screen, face.x)), b_(corner(screen, face.y)), c_(corner(screen, face.z)) {}

  /// The pixels that the part beyond the near plane may cover.
  ISOLENS_SHARED PixelRect bounds(const Screen& screen) const {
    if (!is_finite(determinant() + a_.depth + b_.depth + c_.depth)) return {};
    if (screen.squared_blur > 0 && (determinant() == 0 || (is_back_face() && screen.batch.cull_backfaces)))
      return {};
    const double near_plane = screen.batch.projection.near_plane;
    Float2 low{guard_band, guard_band};
    Float2 high{-guard_band, -guard_band};
    bool is_unbounded = false;
    const auto include = [&](const Double3& point) {
      is_unbounded |= point.z <= 0;
      const auto on_screen = [&](double scaled) {
        return static_cast<float>(clamped<double>(scaled / point.z, -guard_band, guard_band));
      };
      low = {smaller(low.x, on_screen(point.x)), smaller(low.y, on_screen(point.y))};
      high = {larger(high.x, on_screen(point.x)), larger(high.y, on_screen(point.y))};
    };
    const auto include_edge = [&](const Corner& from, const Corner& to) {
      if (from.depth >= near_plane) include(from.exact);
      if ((from.depth >= near_plane) == (to.depth >= near_plane)) return;
      include(from.exact + (to.exact - from.exact) * ((near_plane - from.depth) / (to.depth - from.depth)));
    };
    include_edge(a_, b_);
    include_edge(b_, c_);
    include_edge(c_, a_);
    if (is_unbounded) return screen.viewport.rect;
    // Snapping one end of a long edge moves its other end further.
    constexpr float snapping_margin = 4;
    const float margin = snapping_margin + screen.blur_reach;
    return screen.pixels_around({low.x - margin, low.y - margin}, {high.x + margin, high.y + margin});
  }

  /// It is true only when no sample of the tile is covered.
  ISOLENS_SHARED bool misses(const Screen& screen, const PixelRect& tile) const {
    if (screen.squared_blur > 0) return false;
    Int3 votes{};
    for (int corner = 0; corner < 4; ++corner) {
      const int column = (corner & 1) != 0 ? tile.right : tile.left - 1;
      const int row = (corner & 2) != 0 ? tile.bottom : tile.top - 1;
      votes = votes + edge_signs({column * subpixels, row * subpixels});
    }
    return smallest(votes) == -4 && largest(votes) == 4;
  }

  /// Whether the face itself, without its blur, covers the sample.
  ISOLENS_SHARED bool covers(const Screen& screen, const Sample& sample) const {
    const Int3 signs = edge_signs(screen.snapped_position(sample));
    return signs.x != 0 && signs.x == signs.y && signs.x == signs.z &&
           (signs.x < 0 || !screen.batch.cull_backfaces);
  }

  /// The depth is negative unless the face or its blur covers the sample.
  ISOLENS_SHARED float depth(const Screen& screen, const Sample& sample) const {
    const Float2 position = screen.position(sample);
    const Double3 depths{a_.depth, b_.depth, c_.depth};
    if (!covers(screen, sample)) {
      const bool is_near = screen.squared_blur > 0 && squared_edge_distance(position) < screen.squared_blur;
      return is_near ? static_cast<float>(dot(convert<double>(barycentrics(screen, position)), depths)) : -1;
    }
    const Double3 weights = this->weights(screen, position);
    const double depth = dot(weights, depths) / (weights.x + weights.y + weights.z);
    return static_cast<float>(clamped(depth, smallest(depths), largest(depths)));
  }

  ISOLENS_SHARED Float3 barycentrics(const Screen& screen, Float2 position) const {
    const Double3 weights = this->weights(screen, position);
    return clipped_if_asked(
        screen, to_barycentrics(convert<float>(weights * (1 / (weights.x + weights.y + weights.z)))));
  }

  /// Measures to the nearest of the face's own edges, in square pixels.
  ISOLENS_SHARED float squared_edge_distance(Float2 position) const {
    const auto to_edge = [&](const Corner& from, const Corner& to) {
      return ProjectedEdge<double>(seen_from(from.exact, position.x, position.y),
                                   seen_from(to.exact, position.x, position.y))
          .squared_distance();
    };
    return static_cast<float>(smallest(Double3{to_edge(a_, b_), to_edge(b_, c_), to_edge(c_, a_)}));
  }

  ISOLENS_SHARED bool is_back_face() const { return determinant() > 0; }

 private:
  /// Points are homogeneous: (x, y, w).
  struct Corner {
    /// This is in screen coordinates.
    Double3 exact;
    /// This is in snapped coordinates.
    Double3 snapped;
    double depth;
  };

  ISOLENS_SHARED static Corner corner(const Screen& screen, uint32_t vertex) {
    const Projection& projection = screen.batch.projection;
    const Float3 position = screen.batch.mesh.positions[vertex];
    const double depth = projection.z(position);
    Double3 exact{screen.to_x(position), screen.to_y(position), projection.w(position)};
    if (projection.perspective_correct && exact.z != depth) exact = exact * (depth / exact.z);
    const ScreenVertex on_screen = screen.project(position);
    if (screen.can_snap(on_screen)) {
      const Int2 snapped = screen.snap(on_screen);
      return {exact, convert<double>(Int3{snapped.x, snapped.y, 1}), depth};
    }
    return {exact,
            {exact.x * subpixels + exact.z * screen.centre.x, exact.y * subpixels + exact.z * screen.centre.y,
             exact.z},
            depth};
  }

  ISOLENS_SHARED double determinant() const { return dot(a_.exact, cross(b_.exact, c_.exact)); }

  /// Ties break as if the sample lay a little to the right, and far less down: the top-left rule.
  ISOLENS_SHARED static int edge_sign(const Double3& from, const Double3& to) {
    int sign = sign_of_difference(from.x, to.y, from.y, to.x);
    if (sign == 0) sign = sign_of_difference(from.y, to.z, from.z, to.y);
    if (sign == 0) sign = sign_of_difference(from.z, to.x, from.x, to.z);
    return sign;
  }

  ISOLENS_SHARED Int3 edge_signs(Int2 sample) const {
    const Double3 a = seen_from(a_.snapped, sample.x, sample.y);
    const Double3 b = seen_from(b_.snapped, sample.x, sample.y);
    const Double3 c = seen_from(c_.snapped, sample.x, sample.y);
    return {edge_sign(b, c), edge_sign(c, a), edge_sign(a, b)};
  }

  /// The weights are proportional to the barycentrics.
  ISOLENS_SHARED Double3 weights(const Screen& screen, Float2 position) const {
    const Double3 a = seen_from(a_.exact, position.x, position.y);
    const Double3 b = seen_from(b_.exact, position.x, position.y);
    const Double3 c = seen_from(c_.exact, position.x, position.y);
    const Double3 areas{cross(b, c).z, cross(c, a).z, cross(a, b).z};
    // A face that passes the camera has no barycentrics on the screen, so it keeps those in space.
    if (screen.batch.projection.perspective_correct || smallest(Double3{a.z, b.z, c.z}) <= 0) return areas;
    return {areas.x * a.z, areas.y * b.z, areas.z * c.z};
  }

  Corner a_, b_, c_;
};

}  // namespace isolens::kernels
