// A flat view of a plane of voxels. Points are in pixels from the top left corner of the whole image, so that
// a band of rows gets the very same values.
#pragma once

#include "kernels/shared/shade/contours.h"
#include "kernels/shared/shade/pixel.h"
#include "kernels/shared/shade/pixel_grid.h"
#include "kernels/shared/shade/slice_overlay.h"
#include "kernels/shared/shade/srgb_blend.h"
#include "kernels/shared/stretch.h"

namespace isolens::kernels {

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

}  // namespace isolens::kernels
