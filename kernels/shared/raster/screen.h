// A Batch and a Viewport, resolved into what the rasterizers read.
//
// Screen coordinates are in pixels from the image's centre, with +x right and +y down. Snapped coordinates
// are in 1/256 pixel from the centre of pixel (0, 0). Neither depends on the rectangle drawn, so tiles have
// no seams.
#pragma once

#include "kernels/draw_options.h"

namespace isolens::kernels {

inline constexpr int subpixel_bits = 8;
inline constexpr int subpixels = 1 << subpixel_bits;
/// Vertices further from the centre than this are not snapped.
inline constexpr float guard_band = 16384;
/// Within a square this large, the edge functions of a snapped triangle fit 32 bits.
inline constexpr int tile_side = 64;

template <class T>
struct Vec2 {
  T x, y;
};
using Float2 = Vec2<float>;
using Int2 = Vec2<int>;

/// x and y are NaN when w is not positive.
struct ScreenVertex {
  float x, y, z;
};

struct Sample {
  int column, row, index;
};

/// Squares of `tile_side` pixels over a rectangle, row by row.
struct TileGrid {
  PixelRect rect;

  ISOLENS_SHARED int columns() const { return (rect.width() + tile_side - 1) / tile_side; }
  ISOLENS_SHARED int count() const { return columns() * ((rect.height() + tile_side - 1) / tile_side); }
  ISOLENS_SHARED PixelRect tile(int index) const {
    const int left = rect.left + index % columns() * tile_side;
    const int top = rect.top + index / columns() * tile_side;
    return rect.overlap({left, top, left + tile_side, top + tile_side});
  }
};

/// Moves by whole pixels, which is exact for a sample's position.
ISOLENS_SHARED Float2 stepped(Float2 position, int columns, int rows) {
  return {position.x + static_cast<float>(columns), position.y + static_cast<float>(rows)};
}

/// Decides between primitives of equal depth. The one that comes first in the whole mesh wins.
struct PrimitiveOrder {
  /// In a partial mesh, these sort the runs of primitives as the whole mesh does, and within a run the
  /// indices do. It is null for a whole mesh.
  const uint64_t* ranks = nullptr;

  ISOLENS_SHARED bool precedes(uint32_t primitive, uint32_t other) const {
    if (ranks != nullptr && ranks[primitive] != ranks[other]) return ranks[primitive] < ranks[other];
    return primitive < other;
  }
};

struct Screen {
  Batch batch;
  Viewport viewport;
  /// These are the projection's x and y, scaled to pixels.
  LinearForm to_x, to_y;
  float pixels_per_ndc;
  /// The blur radius is in square pixels, and the reach is its square root.
  float squared_blur, blur_reach;
  /// This leads from the centre of pixel (0, 0) to the image's centre, in subpixels.
  Int2 centre;
  /// These lead from a pixel's centre to each of its samples, in subpixels. The reach is the largest of them.
  Int2 sample_offsets[max_samples];
  int sample_reach;
  PrimitiveOrder order;

  /// The end of the batch's range of faces or points. Only kernels may ask.
  ISOLENS_SHARED uint32_t end_primitive() const {
    const MeshSize size = batch.mesh.size != nullptr ? *batch.mesh.size : batch.mesh.capacity;
    const uint32_t count = batch.primitive == Primitive::triangles ? size.faces : size.vertices;
    return smaller(count, batch.range.first + batch.range.count);
  }

  ISOLENS_SHARED ScreenVertex project(const Float3& position) const {
    const float w = batch.projection.w(position);
    const float inverse_w = w > 0 ? 1 / w : NAN;
    return {to_x(position) * inverse_w, to_y(position) * inverse_w, batch.projection.z(position)};
  }

  ISOLENS_SHARED bool can_snap(const ScreenVertex& vertex) const {
    return (fabsf(vertex.x) <= guard_band) & (fabsf(vertex.y) <= guard_band) & is_finite(vertex.z) &
           ((vertex.z > 0) | !batch.projection.perspective_correct);
  }

  ISOLENS_SHARED float in_square_ndc(float square_pixels) const {
    return square_pixels / (pixels_per_ndc * pixels_per_ndc);
  }

  /// Whether a depth is finite and not clipped. NaN is not kept.
  ISOLENS_SHARED bool keeps(float depth) const {
    return (depth >= batch.projection.near_plane) & (depth <= 0x1.fffffep127F);
  }

  /// Rounds to nearest, ties to even. Beside this bias a float's last place is one, and a sum vectorises.
  ISOLENS_SHARED Int2 snap(const ScreenVertex& vertex) const {
    const auto rounded = [](float pixels) {
      constexpr float bias = 0x1.8p23F;
      // With the mask, a vertex that cannot snap gives a useless result, but no overflow.
      return static_cast<int>(bits_of(pixels * subpixels + bias) & 0xffffffU) - 0x400000;
    };
    return {rounded(vertex.x) + centre.x, rounded(vertex.y) + centre.y};
  }

  ISOLENS_SHARED Int2 snapped_position(const Sample& sample) const {
    const Int2 offset = sample_offsets[sample.index];
    return {sample.column * subpixels + offset.x, sample.row * subpixels + offset.y};
  }

  /// The position is exact, and so are those that lie whole pixels from it.
  ISOLENS_SHARED Float2 position(const Sample& sample) const {
    const Int2 snapped = snapped_position(sample);
    return {static_cast<float>(snapped.x - centre.x) / subpixels,
            static_cast<float>(snapped.y - centre.y) / subpixels};
  }

  /// The pixels of the viewport's rectangle whose centres lie in a box of snapped coordinates.
  ISOLENS_SHARED PixelRect pixels_within(Int2 low, Int2 high) const {
    return viewport.rect.overlap({(low.x + subpixels - 1) >> subpixel_bits,
                                  (low.y + subpixels - 1) >> subpixel_bits, (high.x >> subpixel_bits) + 1,
                                  (high.y >> subpixel_bits) + 1});
  }

  /// Returns at least the pixels that have a sample in a box of screen coordinates.
  ISOLENS_SHARED PixelRect pixels_around(Float2 low, Float2 high) const {
    const auto snapped = [&](Float2 corner) {
      return snap(
          {clamped(corner.x, -guard_band, guard_band), clamped(corner.y, -guard_band, guard_band), 0});
    };
    const Int2 first = snapped(low);
    const Int2 last = snapped(high);
    const int margin = sample_reach + 1;
    return pixels_within({first.x - margin, first.y - margin}, {last.x + margin, last.y + margin});
  }

  /// The sample at a place in the output arrays.
  ISOLENS_SHARED Sample sample_at(size_t offset) const {
    const PixelRect& rect = viewport.rect;
    const auto row = static_cast<int>(offset / static_cast<size_t>(rect.width()));
    const auto column =
        static_cast<int>(offset - static_cast<size_t>(row) * static_cast<size_t>(rect.width()));
    return {rect.left + column, rect.top + row % rect.height(), row / rect.height()};
  }

  /// A sample's place in the output arrays.
  ISOLENS_SHARED size_t offset(const Sample& sample) const {
    const PixelRect& rect = viewport.rect;
    const int row = sample.index * rect.height() + sample.row - rect.top;
    return static_cast<size_t>(row) * static_cast<size_t>(rect.width()) +
           static_cast<size_t>(sample.column - rect.left);
  }
};

/// Throws std::invalid_argument, with the limit, for a size, or a number of samples or layers, out of range.
void check_viewport(const Viewport& viewport);
/// Throws likewise for the batch's settings.
Screen plan_screen(const Batch& batch, const Viewport& viewport);
void check_batch_index(uint32_t batch_index);

}  // namespace isolens::kernels
