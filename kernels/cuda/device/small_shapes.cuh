// The samples that a small face or point covers, as masks of bits.
#pragma once

#include "kernels/shared/raster/point.h"
#include "kernels/shared/raster/triangle.h"

namespace isolens::kernels::cuda {

/// A stamp is a block of samples whose coverage fits one word, as bit column + 8 * row.
inline constexpr int stamp_width = 8;
inline constexpr int stamp_height = 4;
/// A primitive is small when it spans at most this many pixels each way.
inline constexpr int small_side = 16;

template <class Covers>
__device__ __forceinline__ uint32_t mask_where(const PixelRect& stamp, Covers covers) {
  uint32_t mask = 0;
  for (int row = 0; row < stamp.height(); ++row) {
#pragma unroll 1
    for (int column = 0; column < stamp.width(); ++column)
      mask |= covers(stamp.left + column, stamp.top + row) ? 1U << (row * stamp_width + column) : 0;
  }
  return mask;
}

/// The columns that a small face covers in each row, found with no test of a sample.
///
/// An edge's function is a whole number, so the edge, moved by a half, passes no nearer to a column than
/// 1 / (2 * per_column). That is ten times what floats can be wrong by here, so the result is exact.
class Spans {
 public:
  __device__ explicit Spans(const Coverage& coverage) {
    const EdgeSteps edges[3]{coverage.first, coverage.second, coverage.third};
#pragma unroll
    for (int i = 0; i < 3; ++i) {
      // A level edge becomes one so flat that it passes beyond every column.
      const float per_column = edges[i].per_column == 0 ? 0x1p-6F : static_cast<float>(edges[i].per_column);
      const float scale = __fdividef(-1, per_column);
      at_top_[i] = (static_cast<float>(edges[i].at_corner) + 0.5F) * scale;
      per_row_[i] = static_cast<float>(edges[i].per_row) * scale;
      is_left_[i] = per_column > 0;
    }
  }

  __device__ uint32_t operator()(const PixelRect& stamp) const {
    const auto left = static_cast<float>(stamp.left);
    const auto right = static_cast<float>(stamp.right);
    uint32_t mask = 0;
#pragma unroll
    for (int row = 0; row < stamp_height; ++row) {
      float low = left;
      float high = right;
#pragma unroll
      for (int i = 0; i < 3; ++i) {
        const float crossing = __fmaf_rn(static_cast<float>(stamp.top) + row, per_row_[i], at_top_[i]);
        if (is_left_[i]) {
          low = fmaxf(low, crossing);
        } else {
          high = fminf(high, crossing);
        }
      }
      // Beside this bias, a sum that rounds up holds the first column not before a crossing in its last bits.
      const float bias = 0x1.8p23F + row * stamp_width - left;
      const auto ones_below = [&](float crossing) {
        return __funnelshift_lc(~0U, 0, bits_of(__fadd_ru(crossing, bias)) & 63);
      };
      if (low < high) mask |= ones_below(high) ^ ones_below(low);
    }
    return mask & __funnelshift_lc(~0U, 0, stamp.height() * stamp_width);
  }

 private:
  float at_top_[3], per_row_[3];
  bool is_left_[3];
};

// Each shape below gives the `bounds` of the pixels that it may cover at one sample. Its `masks` returns a
// function that takes a stamp, counted from the corner of those bounds, and returns its coverage. Its `Depth`
// is all that another lane needs to know of it.

struct SharpFace {
  using Depth = DepthPlane;

  ScreenTriangle triangle;
  SnappedTriangle snapped;

  __device__ SharpFace(const Screen& screen, const ScreenTriangle& corners)
      : triangle(corners), snapped(screen, corners) {}

  __device__ PixelRect bounds(const Screen& screen) const {
    return snapped.is_drawn() ? snapped.bounds(screen) : PixelRect{};
  }
  __device__ bool is_small(const Screen& /*screen*/) const {
    return snapped.extent() < small_side * subpixels;
  }
  __device__ Depth depth(const Screen& screen) const { return {screen, triangle}; }
  __device__ PixelRect bounds(const Screen& screen, int sample) const {
    return snapped.bounds(screen, sample);
  }
  __device__ auto masks(const Screen& screen, const Sample& corner) const {
    return Spans(snapped.coverage<int>(screen, corner));
  }
};

struct BlurredFace {
  using Depth = ExtendedDepth;

  BlurredTriangle blurred;
  PixelRect area;

  __device__ BlurredFace(const Screen& screen, const ScreenTriangle& corners)
      : blurred(screen, corners), area(blurred.bounds(screen)) {}

  __device__ PixelRect bounds(const Screen& /*screen*/) const { return area; }
  __device__ bool is_small(const Screen& /*screen*/) const {
    return larger(area.width(), area.height()) <= small_side;
  }
  __device__ Depth depth(const Screen& /*screen*/) const { return blurred.depth(); }
  __device__ PixelRect bounds(const Screen& /*screen*/, int /*sample*/) const { return area; }
  __device__ auto masks(const Screen& screen, const Sample& corner) const {
    return [&, coverage = blurred.coverage(screen, corner),
            origin = screen.position(corner)](const PixelRect& stamp) {
      return mask_where(stamp, [&](int column, int row) {
        return coverage.covers(column, row) | blurred.is_near(screen, stepped(origin, column, row));
      });
    };
  }
};

struct Point {
  struct Depth {
    float value;

    __device__ float at(const Screen& /*screen*/, Float2 /*position*/) const { return value; }
  };

  Disc disc;
  PixelRect area;

  __device__ Point(const Screen& screen, uint32_t point) : disc(screen, point), area(disc.bounds(screen)) {}

  __device__ bool is_small() const { return larger(area.width(), area.height()) <= small_side; }
  __device__ Depth depth(const Screen& /*screen*/) const { return {disc.depth}; }
  __device__ PixelRect bounds(const Screen& /*screen*/, int /*sample*/) const { return area; }
  __device__ auto masks(const Screen& screen, const Sample& corner) const {
    return [&, origin = screen.position(corner)](const PixelRect& stamp) {
      return mask_where(stamp,
                        [&](int column, int row) { return disc.covers(stepped(origin, column, row)); });
    };
  }
};

}  // namespace isolens::kernels::cuda
