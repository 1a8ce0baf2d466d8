// A triangle whose vertices all snap. Integers decide coverage; every value comes from the unsnapped
// vertices.
#pragma once

#include "kernels/shared/raster/screen.h"

namespace isolens::kernels {

struct ScreenTriangle {
  ScreenVertex a, b, c;

  ISOLENS_SHARED bool can_snap(const Screen& screen) const {
    return screen.can_snap(a) & screen.can_snap(b) & screen.can_snap(c);
  }
  /// Returns twice the area, which is positive on a back face.
  ISOLENS_SHARED float signed_area() const { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }
};

/// Projecting a vertex for each of its faces is cheaper than storing it.
ISOLENS_SHARED ScreenTriangle project_face(const Screen& screen, const Face& face) {
  // The positions are loaded first, so that the GPU waits for all three at once.
  const Float3 a = screen.batch.mesh.positions[face.x];
  const Float3 b = screen.batch.mesh.positions[face.y];
  const Float3 c = screen.batch.mesh.positions[face.z];
  return {screen.project(a), screen.project(b), screen.project(c)};
}

/// No fragment of a face that snaps is nearer than this share of its nearest vertex, or than zero. Clipped
/// barycentrics keep a blurred depth within the face's range, but for rounding.
ISOLENS_SHARED float nearest_share(const Screen& screen) {
  constexpr float rounding_margin = 0.9999F;
  if (screen.squared_blur == 0) return 1;
  return screen.batch.clip_barycentric ? rounding_margin : 0;
}

/// An edge function over the samples of one tile: not negative on the side that is covered.
struct EdgeSteps {
  int at_corner, per_column, per_row;

  ISOLENS_SHARED int at(int column, int row) const { return at_corner + per_column * column + per_row * row; }
  ISOLENS_SHARED bool excludes(int width, int height) const {
    return at(per_column > 0 ? width - 1 : 0, per_row > 0 ? height - 1 : 0) < 0;
  }
};

struct Coverage {
  EdgeSteps first, second, third;

  /// The result is negative outside the face. Column and row count from the tile's corner.
  ISOLENS_SHARED int signs(int column, int row) const {
    return first.at(column, row) | second.at(column, row) | third.at(column, row);
  }
  ISOLENS_SHARED bool covers(int column, int row) const { return signs(column, row) >= 0; }
  ISOLENS_SHARED bool misses(int width, int height) const {
    return first.excludes(width, height) | second.excludes(width, height) | third.excludes(width, height);
  }
};

class SnappedTriangle {
 public:
  /// Products are taken in the type `Wide`, here and below. It may be int for a face no wider than a tile.
  template <class Wide = int64_t>
  ISOLENS_SHARED SnappedTriangle(const Screen& screen, const ScreenTriangle& triangle, Wide /*kind*/ = {})
      : a_(screen.snap(triangle.a)), b_(screen.snap(triangle.b)), c_(screen.snap(triangle.c)) {
    const Wide area =
        static_cast<Wide>(b_.x - a_.x) * (c_.y - a_.y) - static_cast<Wide>(b_.y - a_.y) * (c_.x - a_.x);
    is_drawn_ = (area < 0) | ((area > 0) & !screen.batch.cull_backfaces);
    const Int2 second = b_;
    // They are swapped member by member, since a choice between whole structs keeps GCC from vectorising the
    // caller's loop.
    b_ = {area < 0 ? c_.x : b_.x, area < 0 ? c_.y : b_.y};
    c_ = {area < 0 ? second.x : c_.x, area < 0 ? second.y : c_.y};
    low_ = {smallest(Int3{a_.x, b_.x, c_.x}), smallest(Int3{a_.y, b_.y, c_.y})};
    high_ = {largest(Int3{a_.x, b_.x, c_.x}), largest(Int3{a_.y, b_.y, c_.y})};
  }

  ISOLENS_SHARED bool is_drawn() const { return is_drawn_; }
  /// The longer side of its box, in subpixels, whether in view or not.
  ISOLENS_SHARED int extent() const { return larger(high_.x - low_.x, high_.y - low_.y); }

  /// Its bounds end there, or sooner, at any sample.
  ISOLENS_SHARED Int2 last_pixel() const {
    return {(high_.x >> subpixel_bits) + 1, (high_.y >> subpixel_bits) + 1};
  }

  /// The pixels that may have any sample covered.
  ISOLENS_SHARED PixelRect bounds(const Screen& screen) const {
    const int reach = screen.sample_reach;
    return screen.pixels_within({low_.x - reach, low_.y - reach}, {high_.x + reach, high_.y + reach});
  }
  /// The pixels that may have this sample covered.
  ISOLENS_SHARED PixelRect bounds(const Screen& screen, int sample) const {
    const Int2 offset = screen.sample_offsets[sample];
    return screen.pixels_within({low_.x - offset.x, low_.y - offset.y},
                                {high_.x - offset.x, high_.y - offset.y});
  }

  /// Returns the edge functions for the tile that starts at `corner`, which lies in `bounds`.
  template <class Wide = int64_t>
  ISOLENS_SHARED Coverage coverage(const Screen& screen, const Sample& corner) const {
    const Int2 origin = screen.snapped_position(corner);
    return {edge<Wide>(a_, b_, origin), edge<Wide>(b_, c_, origin), edge<Wide>(c_, a_, origin)};
  }

 private:
  template <class Wide>
  ISOLENS_SHARED static EdgeSteps edge(Int2 from, Int2 to, Int2 origin) {
    const int per_column = from.y - to.y;
    const int per_row = to.x - from.x;
    // A sample exactly on the edge belongs to the face for which that is a left or a top edge.
    const bool owns_ties = (per_column > 0) | ((per_column == 0) & (per_row > 0));
    const Wide value = static_cast<Wide>(per_column) * (origin.x - from.x) +
                       static_cast<Wide>(per_row) * (origin.y - from.y) - (owns_ties ? 0 : 1);
    // Samples are whole pixels apart, so dropping the subpixel bits changes no sign; nor does the clamp, in
    // one tile.
    Wide steps = value >> subpixel_bits;
    if constexpr (sizeof(Wide) > sizeof(int)) steps = clamped<Wide>(steps, -(1 << 30), 1 << 30);
    return {static_cast<int>(steps), per_column, per_row};
  }

  Int2 a_, b_, c_;
  Int2 low_{}, high_{};
  bool is_drawn_ = false;
};

/// Depth over a triangle: z is linear on the screen, or 1 / z is under perspective.
struct DepthPlane {
  Float2 origin;
  float at_origin;
  Float2 slope;
  float nearest, farthest;

  DepthPlane() = default;

  ISOLENS_SHARED DepthPlane(const Screen& screen, const ScreenTriangle& triangle) {
    const auto& [a, b, c] = triangle;
    const bool is_inverse = screen.batch.projection.perspective_correct;
    origin = {a.x, a.y};
    at_origin = is_inverse ? 1 / a.z : a.z;
    const float to_b = (is_inverse ? 1 / b.z : b.z) - at_origin;
    const float to_c = (is_inverse ? 1 / c.z : c.z) - at_origin;
    const float inverse_area = 1 / triangle.signed_area();
    slope = {(to_b * (c.y - a.y) - to_c * (b.y - a.y)) * inverse_area,
             (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * inverse_area};
    nearest = smallest(Float3{a.z, b.z, c.z});
    farthest = largest(Float3{a.z, b.z, c.z});
  }

  ISOLENS_SHARED float on_row(float y) const { return at_origin + slope.y * (y - origin.y); }

  /// cpu/tile_raster.cpp does the same steps on vectors.
  ISOLENS_SHARED float at(const Screen& screen, Float2 position) const {
    const float linear = on_row(position.y) + slope.x * (position.x - origin.x);
    return clamped(screen.batch.projection.perspective_correct ? 1 / linear : linear, nearest, farthest);
  }
};

/// Scales weights to a sum of one. A face seen edge-on weighs its vertices alike.
ISOLENS_SHARED Float3 to_barycentrics(const Float3& weights) {
  const Float3 bary = weights * (1 / (weights.x + weights.y + weights.z));
  return is_finite(bary.x + bary.y + bary.z) ? bary : Float3{1.0F / 3, 1.0F / 3, 1.0F / 3};
}

/// Some of `bary` are negative outside the face.
ISOLENS_SHARED Float3 clipped_if_asked(const Screen& screen, const Float3& bary) {
  if (!screen.batch.clip_barycentric) return bary;
  return to_barycentrics({larger(bary.x, 0.0F), larger(bary.y, 0.0F), larger(bary.z, 0.0F)});
}

ISOLENS_SHARED Float3 unclipped_barycentrics(const Screen& screen, const ScreenTriangle& triangle,
                                             Float2 position) {
  const auto& [a, b, c] = triangle;
  const auto opposite = [&](const ScreenVertex& from, const ScreenVertex& to) {
    return (from.x - position.x) * (to.y - position.y) - (from.y - position.y) * (to.x - position.x);
  };
  Float3 weights{opposite(b, c), opposite(c, a), opposite(a, b)};
  if (screen.batch.projection.perspective_correct)
    weights = {weights.x / a.z, weights.y / b.z, weights.z / c.z};
  return to_barycentrics(weights);
}

ISOLENS_SHARED Float3 barycentrics(const Screen& screen, const ScreenTriangle& triangle, Float2 position) {
  return clipped_if_asked(screen, unclipped_barycentrics(screen, triangle, position));
}

class Outline {
 public:
  ISOLENS_SHARED explicit Outline(const ScreenTriangle& triangle)
      : first_(triangle.a, triangle.b), second_(triangle.b, triangle.c), third_(triangle.c, triangle.a) {}

  /// Measures to the nearest edge, in square pixels.
  ISOLENS_SHARED float squared_distance(Float2 position) const {
    return smallest(Float3{first_.squared_distance(position), second_.squared_distance(position),
                           third_.squared_distance(position)});
  }

 private:
  struct Segment {
    Float2 start, step;
    float inverse_squared_length;

    ISOLENS_SHARED Segment(const ScreenVertex& from, const ScreenVertex& to)
        : start{from.x, from.y},
          step{to.x - from.x, to.y - from.y},
          inverse_squared_length(1 / (step.x * step.x + step.y * step.y)) {}

    ISOLENS_SHARED float squared_distance(Float2 position) const {
      const Float2 offset{position.x - start.x, position.y - start.y};
      const float fraction =
          clamped((offset.x * step.x + offset.y * step.y) * inverse_squared_length, 0.0F, 1.0F);
      const Float2 gap{offset.x - step.x * fraction, offset.y - step.y * fraction};
      return gap.x * gap.x + gap.y * gap.y;
    }
  };

  Segment first_, second_, third_;
};

/// Depth in and around a triangle. Outside, it may lie beyond the vertices' range, or be negative.
struct ExtendedDepth {
  ScreenTriangle triangle;

  ISOLENS_SHARED float at(const Screen& screen, Float2 position) const {
    return dot(barycentrics(screen, triangle, position), {triangle.a.z, triangle.b.z, triangle.c.z});
  }
};

/// A triangle that also covers the samples near it.
class BlurredTriangle {
 public:
  ISOLENS_SHARED BlurredTriangle(const Screen& screen, const ScreenTriangle& triangle)
      : triangle_(triangle), snapped_(screen, triangle), outline_(triangle) {}

  /// Even a face that snaps to nothing has a blur.
  ISOLENS_SHARED PixelRect bounds(const Screen& screen) const {
    const auto& [a, b, c] = triangle_;
    const float area = triangle_.signed_area();
    if (area == 0 || (area > 0 && screen.batch.cull_backfaces)) return {};
    const Float3 xs{a.x, b.x, c.x};
    const Float3 ys{a.y, b.y, c.y};
    const float reach = screen.blur_reach;
    return screen.pixels_around({smallest(xs) - reach, smallest(ys) - reach},
                                {largest(xs) + reach, largest(ys) + reach});
  }

  /// Returns the coverage of the face without its blur, for the tile that starts at `corner`.
  ISOLENS_SHARED Coverage coverage(const Screen& screen, const Sample& corner) const {
    return snapped_.is_drawn() ? snapped_.coverage(screen, corner) : Coverage{{-1, 0, 0}, {}, {}};
  }
  ISOLENS_SHARED bool is_near(const Screen& screen, Float2 position) const {
    return outline_.squared_distance(position) < screen.squared_blur;
  }
  ISOLENS_SHARED ExtendedDepth depth() const { return {triangle_}; }

 private:
  ScreenTriangle triangle_;
  SnappedTriangle snapped_;
  Outline outline_;
};

}  // namespace isolens::kernels
