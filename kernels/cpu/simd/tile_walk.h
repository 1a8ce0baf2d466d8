// Steps through the vectors of a tile that a primitive's bounds touch.
#if defined(ISOLENS_SIMD_TILE_WALK) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_TILE_WALK
#undef ISOLENS_SIMD_TILE_WALK
#else
#define ISOLENS_SIMD_TILE_WALK
#endif

#include <hwy/highway.h>

#include "kernels/cpu/face_setup.h"
#include "kernels/cpu/simd/tile_planes.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

/// The pixels that one vector holds.
struct Block {
  int width = smaller(static_cast<int>(hn::Lanes(Ints())), strip_width);
  int height = static_cast<int>(hn::Lanes(Ints())) / width;

  /// Returns the column of each lane, when the first is in column `first`.
  HWY_INLINE static hn::Vec<Ints> columns(int first) {
    return hn::Add(hn::And(hn::Iota(Ints(), 0), hn::Set(Ints(), strip_width - 1)), hn::Set(Ints(), first));
  }
  HWY_INLINE static hn::Vec<Ints> rows(int first) {
    return hn::Add(hn::ShiftRight<2>(hn::Iota(Ints(), 0)), hn::Set(Ints(), first));
  }
};

/// Calls `visit(offset, columns, rows)` for the vectors that hold `area`. Columns and rows count from its
/// corner, so they can be slightly negative; the other pixels of those vectors are visited too.
template <class Visit>
HWY_INLINE void for_each_vector(const PixelRect& tile, const PixelRect& area, Visit visit) {
  const Block block;
  const int left = area.left - tile.left;
  const int top = area.top - tile.top;
  for (int column = left & -block.width; column < area.right - tile.left; column += block.width) {
    for (int row = top & -block.height; row < area.bottom - tile.top; row += block.height)
      visit(tile_offset(column, row), Block::columns(column - left), Block::rows(row - top));
  }
}

/// Does `for_each_vector` for a span's faces side by side. A loop for each face would end where the processor
/// cannot foresee it.
class SpanWalk {
 public:
  /// Each face's next vector.
  alignas(64) int offsets[span_length], columns[span_length], rows[span_length];

  /// Both return a bit for each face that has a vector left.
  HWY_INLINE uint32_t start(const SetupSpan& setups, const PixelRect& tile) {
    const Block block;
    for (int i = 0; i < span_length; ++i) {
      columns[i] = -((setups.left[i] - tile.left) & (block.width - 1));
      rows[i] = first_rows_[i] = -((setups.top[i] - tile.top) & (block.height - 1));
      const bool is_empty = (setups.left[i] >= setups.right[i]) | (setups.top[i] >= setups.bottom[i]);
      widths_[i] = is_empty ? -block.width : setups.right[i] - setups.left[i];
    }
    return locate(setups, tile);
  }

  HWY_INLINE uint32_t step(const SetupSpan& setups, const PixelRect& tile) {
    const Block block;
    for (int i = 0; i < span_length; ++i) {
      const int next_row = rows[i] + block.height;
      const int first_row = first_rows_[i];
      const bool wraps = next_row >= setups.bottom[i] - setups.top[i];
      rows[i] = wraps ? first_row : next_row;
      columns[i] += wraps ? block.width : 0;
    }
    return locate(setups, tile);
  }

 private:
  HWY_INLINE uint32_t locate(const SetupSpan& setups, const PixelRect& tile) {
    for (int i = 0; i < span_length; ++i)
      offsets[i] = tile_offset(setups.left[i] - tile.left + columns[i], setups.top[i] - tile.top + rows[i]);
    const Ints ints;
    uint64_t left_to_do = 0;
    for (size_t i = 0; i < span_length; i += hn::Lanes(ints))
      left_to_do |= hn::BitsFromMask(ints, hn::Lt(hn::Load(ints, columns + i), hn::Load(ints, widths_ + i)))
                    << i;
    return static_cast<uint32_t>(left_to_do);
  }

  alignas(64) int first_rows_[span_length], widths_[span_length];
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
