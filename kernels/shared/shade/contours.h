// The lines along which meshes cross the planes of the slice views. Points are in pixels from the top left
// corner of the whole image, so that a band of rows gets the very same values.
#pragma once

#include "kernels/shared/maths/atomics.h"
#include "kernels/shared/shade/pixel.h"
#include "kernels/shared/shade/pixel_grid.h"
#include "kernels/shared/shade/srgb_blend.h"

namespace isolens::kernels {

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
