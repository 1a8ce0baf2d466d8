// A flat view of a plane of voxels, and the lines along which meshes cross that plane. Points are in pixels
// from the top left corner of the whole image, so that a band of rows gets the very same values.
#pragma once

#include "kernels/shared/maths/atomics.h"
#include "kernels/shared/shade/pixel.h"
#include "kernels/shared/shade/slice_overlay.h"
#include "kernels/shared/stretch.h"

namespace isolens::kernels {

/// Values for a rectangle of an image, row by row.
template <class T>
struct PixelGrid {
  T* values;
  PixelRect rect;

  ISOLENS_SHARED T& at(int x, int y) const {
    return values[static_cast<size_t>(y - rect.top) * rect.width() + (x - rect.left)];
  }
};

/// One of the two voxel axes that lie in a view.
struct SliceAxis {
  int count;
  /// Takes (x, y, 0) to an even coordinate.
  LinearForm place;
  /// Takes (x, y, 0) to the signed distance from the cursor's line across this axis.
  LinearForm from_cursor;
  Rgba8 cursor_colour;
  StretchedAxis stretch;

  ISOLENS_SHARED float voxel(const Float3& point) const { return stretch.voxel_at(place(point)); }
};

/// An element is a pixel of `rect`.
struct DrawSlice {
  /// The cursor's lines cover the voxels by this much, out of 255, so that both stay visible.
  static constexpr int cursor_coverage = 150;

  /// The first axis varies fastest.
  const float* plane;
  SliceAxis first, second;
  double black, white;
  bool interpolates;
  /// A pixel is the mean of the square of this many samples.
  int samples_a_side;
  float cursor_half_width, cursor_gap;
  /// This colour shows beside the voxels, and where they are NaN.
  Rgba8 background;
  PixelRect rect;
  PixelGrid<Rgba8> pixels;
  /// The plane is then three, one after the other: red, green and blue.
  bool has_colours = false;
  /// They take the point (x, y, 0).
  SliceOverlays overlays;

  ISOLENS_SHARED bool is_on_plane(const Float3& point) const {
    const auto is_within = [&](const SliceAxis& axis) {
      const float voxel = axis.voxel(point);
      return voxel >= -0.5F && voxel < static_cast<float>(axis.count) - 0.5F;
    };
    return is_within(first) && is_within(second);
  }

  ISOLENS_SHARED float value_at(const Float3& point, int part) const {
    const float u = clamped(first.voxel(point), 0.0F, static_cast<float>(first.count - 1));
    const float v = clamped(second.voxel(point), 0.0F, static_cast<float>(second.count - 1));
    const auto voxel = [&](int column, int row) {
      return plane[static_cast<size_t>(part * second.count + smaller(row, second.count - 1)) * first.count +
                   smaller(column, first.count - 1)];
    };
    if (interpolates) {
      const int column = static_cast<int>(u);
      const int row = static_cast<int>(v);
      const auto mix = [](float from, float to, float share) { return from + (to - from) * share; };
      const float across = u - static_cast<float>(column);
      const float value =
          mix(mix(voxel(column, row), voxel(column + 1, row), across),
              mix(voxel(column, row + 1), voxel(column + 1, row + 1), across), v - static_cast<float>(row));
      if (is_finite(value)) return value;
    }
    return voxel(round_to_int(u), round_to_int(v));
  }

  ISOLENS_SHARED Rgba8 grey_at(const Float3& centre, int part) const {
    const float pitch = 1 / static_cast<float>(samples_a_side);
    float sum = 0;
    int count = 0;
    for (int sample = 0; sample < samples_a_side * samples_a_side; ++sample) {
      const auto offset = [&](int step) { return (static_cast<float>(step) + 0.5F) * pitch - 0.5F; };
      const float value = value_at(
          centre + Float3{offset(sample % samples_a_side), offset(sample / samples_a_side), 0}, part);
      if (is_nan(value)) continue;
      // A window of no width is a threshold.
      sum += static_cast<float>(clamped((value - black) / (white - black), 0.0, 1.0));
      ++count;
    }
    if (count == 0) return background;
    const uint8_t grey = to_byte(sum / static_cast<float>(count));
    return {grey, grey, grey, 255};
  }

  ISOLENS_SHARED void operator()(size_t index) const {
    const int x = rect.left + static_cast<int>(index % rect.width());
    const int y = rect.top + static_cast<int>(index / rect.width());
    const Float3 centre{static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F, 0};
    Rgba8 colour = background;
    const bool has_voxels = is_on_plane(centre);
    if (has_voxels) {
      colour = grey_at(centre, 0);
      if (has_colours) colour = {colour.red, grey_at(centre, 1).green, grey_at(centre, 2).blue};
    }
    if (overlays.count > 0) colour = overlaid(overlays, centre, colour);
    if (has_voxels) {
      const auto draw_line = [&](const SliceAxis& own, const SliceAxis& other) {
        const float distance = own.from_cursor(centre);
        if (distance >= -cursor_half_width && distance < cursor_half_width &&
            fabsf(other.from_cursor(centre)) > cursor_gap)
          colour = tinted(colour, own.cursor_colour, cursor_coverage);
      };
      draw_line(first, second);
      draw_line(second, first);
    }
    pixels.at(x, y) = colour;
  }
};

/// The top byte says how near a pixel is to a line, and the others hold the line's colour. The greatest
/// stays, whatever the order. The lower half of nearness is a dark rim, which keeps a pale line clear of
/// bright voxels.
using ContourMark = uint32_t;

/// A view, as functions of a mesh's positions.
struct CuttingPlane {
  /// The height above the plane is in slices.
  LinearForm height;
  LinearForm x, y;
  /// It is empty for a view with no contours.
  PixelRect rect;

  bool operator==(const CuttingPlane&) const = default;
};

/// Marching cubes puts vertices in the planes of voxels, and rounding must not take them out.
inline constexpr float height_in_plane = 1.0F / 1024;

/// Sets two bits for each plane: whether a vertex is above it, and whether below. An element is a vertex.
struct FindSides {
  const Float3* positions;
  Vec3<CuttingPlane> planes;
  uint8_t* sides;

  ISOLENS_SHARED void operator()(size_t index) const {
    const auto side_of = [&](const CuttingPlane& plane) {
      const float height = plane.height(positions[index]);
      return static_cast<int>(height > height_in_plane) | (static_cast<int>(height < -height_in_plane) << 1);
    };
    sides[index] =
        static_cast<uint8_t>(side_of(planes.x) | (side_of(planes.y) << 2) | (side_of(planes.z) << 4));
  }
};

/// An element is a face, counted from `first_face`.
struct TraceContours {
  const Float3* positions;
  const uint8_t* sides;
  const Face* faces;
  uint32_t first_face;
  Vec3<CuttingPlane> planes;
  float pen_radius;
  Rgba8 colour;
  PixelGrid<ContourMark> marks;

  ISOLENS_SHARED void draw_segment(const PixelRect& rect, const Float3& from, const Float3& to) const {
    // The dark rim and the antialiasing reach this many pixels beyond the pen.
    constexpr float rim_width = 1.5F;
    // A segment of no length is drawn as a dot.
    constexpr float least_squared_length = 1e-12F;
    const float reach = pen_radius + rim_width;
    const Float3 run = to - from;
    const float squared_length = larger(dot(run, run), least_squared_length);
    const ContourMark rgb = (ContourMark{colour.red} << 16) | (ContourMark{colour.green} << 8) | colour.blue;
    const auto within = [](float place, int low, int high) {
      return static_cast<int>(clamped(place, static_cast<float>(low), static_cast<float>(high)));
    };
    const int bottom = within(larger(from.y, to.y) + reach + 1, rect.top, rect.bottom);
    for (int y = within(smaller(from.y, to.y) - reach, rect.top, rect.bottom); y < bottom; ++y) {
      const float middle = static_cast<float>(y) + 0.5F;
      // Only the part of the segment within reach of this row matters.
      const auto x_at = [&](float level) {
        return from.x + run.x * clamped((level - from.y) / run.y, 0.0F, 1.0F);
      };
      const float one_end = x_at(middle - reach);
      const float other_end = x_at(middle + reach);
      const int right = within(larger(one_end, other_end) + reach + 1, rect.left, rect.right);
      for (int x = within(smaller(one_end, other_end) - reach, rect.left, rect.right); x < right; ++x) {
        const Float3 offset = Float3{static_cast<float>(x) + 0.5F, middle, 0} - from;
        const Float3 away = offset - run * clamped(dot(offset, run) / squared_length, 0.0F, 1.0F);
        const ContourMark nearness = to_byte(clamped((reach - sqrtf(dot(away, away))) / 2, 0.0F, 1.0F));
        if (nearness > 0) raise_shared(marks.at(x, y), (nearness << 24) | rgb);
      }
    }
  }

  ISOLENS_SHARED void cut(const CuttingPlane& plane, const Face& face) const {
    if (plane.rect.empty()) return;
    const Vec3<Float3> corners{positions[face.x], positions[face.y], positions[face.z]};
    const auto height_of = [&](int corner) {
      const float height = plane.height(component(corners, corner));
      return fabsf(height) <= height_in_plane ? 0.0F : height;
    };
    Float3 from{};
    Float3 to{};
    int ends = 0;
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      const float here = height_of(corner);
      const float there = height_of(next);
      if (here != 0 && here * there >= 0) continue;
      const Float3 start = component(corners, corner);
      const Float3 point =
          here == 0 ? start : start + (component(corners, next) - start) * (here / (here - there));
      from = to;
      to = {plane.x(point), plane.y(point), 0};
      ++ends;
    }
    // One end only touches the plane, and three lie in it, as a cap's do.
    if (ends == 2) draw_segment(plane.rect, from, to);
  }

  ISOLENS_SHARED void operator()(size_t index) const {
    const Face face = faces[first_face + index];
    // Nearly every face is wholly on one side of each plane.
    const int shared_sides = sides[face.x] & sides[face.y] & sides[face.z];
    if ((shared_sides & 0b000011) == 0) cut(planes.x, face);
    if ((shared_sides & 0b001100) == 0) cut(planes.y, face);
    if ((shared_sides & 0b110000) == 0) cut(planes.z, face);
  }
};

/// Puts the drawn views, with the contours over them, into a wider image. An element is one of their
/// pixels.
struct OverlayContours {
  /// A line's rim darkens what lies under it by at most this much, out of 255.
  static constexpr int rim_coverage = 110;

  const Rgba8* views;
  const ContourMark* marks;
  uint32_t views_width;
  /// The first pixel of the views goes here.
  Rgba8* pixels;
  int width;
  /// The 3D view shows here, counted from that first pixel.
  PixelRect gap;

  ISOLENS_SHARED void operator()(size_t index) const {
    const auto x = static_cast<int>(static_cast<uint32_t>(index) % views_width);
    const auto y = static_cast<int>(static_cast<uint32_t>(index) / views_width);
    if (x >= gap.left && x < gap.right && y >= gap.top && y < gap.bottom) return;
    const ContourMark mark = marks[index];
    const Rgba8 line{static_cast<uint8_t>(mark >> 16), static_cast<uint8_t>(mark >> 8),
                     static_cast<uint8_t>(mark), 255};
    const auto nearness = static_cast<int>(mark >> 24);
    Rgba8 colour = views[index];
    if (nearness > 0)
      colour = tinted(tinted(colour, {0, 0, 0, 255}, smaller(nearness, rim_coverage)), line,
                      larger(2 * nearness - 255, 0));
    pixels[static_cast<size_t>(y) * width + x] = colour;
  }
};

}  // namespace isolens::kernels
