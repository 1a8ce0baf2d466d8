// The hits that a tile holds while it is drawn.
#if defined(ISOLENS_SIMD_TILE_PLANES) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_TILE_PLANES
#undef ISOLENS_SIMD_TILE_PLANES
#else
#define ISOLENS_SIMD_TILE_PLANES
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <limits>
#include <memory>

#include "kernels/cpu/row_resolve.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A tile is stored in strips four pixels wide, so that a vector is a squarish block, as small triangles are.
constexpr int strip_width = 4;
using Floats = hn::CappedTag<float, size_t{strip_width} * strip_width>;
using Ints = hn::RebindToSigned<Floats>;

constexpr int tile_area = tile_side * tile_side;

HWY_INLINE int tile_offset(int column, int row) {
  return (column & -strip_width) * tile_side + row * strip_width + (column & (strip_width - 1));
}

/// Copies a row of a tile out of its strips.
template <class T>
HWY_INLINE void copy_row(const T* strips, int row, T* values) {
  for (int column = 0; column < tile_side; column += strip_width)
    std::copy_n(strips + tile_offset(column, row), strip_width, values + column);
}

// A plane holds the hits so far at one sample of each pixel of a tile. No hit that lies beyond a pixel's
// limit can get in, and what earlier batches drew may have set that limit. `read_row` returns how many layers
// it filled.

struct NearestPlane {
  alignas(64) float limits[tile_area];
  alignas(64) uint32_t primitives[tile_area];

  PrimitiveOrder order;

  explicit NearestPlane(const Screen& screen) : order(screen.order) {
    std::ranges::fill(limits, std::numeric_limits<float>::infinity());
    std::ranges::fill(primitives, no_primitive);
  }

  HWY_INLINE int read_row(int row, RowLayer* layers) const {
    copy_row(limits, row, layers->depths);
    copy_row(primitives, row, layers->primitives);
    return 1;
  }

  HWY_INLINE void offer(int at, Hit hit) {
    if (hit.depth > limits[at]) return;
    if (hit.depth == limits[at] &&
        (primitives[at] == no_primitive || !order.precedes(hit.primitive, primitives[at])))
      return;
    limits[at] = hit.depth;
    primitives[at] = hit.primitive;
  }

  HWY_INLINE void offer(int at, hn::Mask<Floats> covered, hn::Vec<Floats> depth, uint32_t primitive) {
    const hn::RebindToUnsigned<Floats> ids;
    const auto limit = hn::Load(Floats(), limits + at);
    const auto stored = hn::Load(ids, primitives + at);
    const auto wins = hn::And(covered, hn::Lt(depth, limit));
    hn::Store(hn::IfThenElse(wins, depth, limit), Floats(), limits + at);
    hn::Store(hn::IfThenElse(hn::RebindMask(ids, wins), hn::Set(ids, primitive), stored), ids,
              primitives + at);
    const auto ties = hn::And(covered, hn::Eq(depth, limit));
    if (HWY_UNLIKELY(!hn::AllFalse(Floats(), ties)))
      break_ties(at, hn::BitsFromMask(Floats(), ties), primitive);
  }

  HWY_NOINLINE void break_ties(int first, uint64_t lanes, uint32_t primitive) {
    for (; lanes != 0; lanes &= lanes - 1)
      offer(first + lowest_bit(lanes), {limits[first + lowest_bit(lanes)], primitive});
  }
};

class LayeredPlane {
 public:
  /// The depth of a pixel's last layer, once all are in use.
  alignas(64) float limits[tile_area]{};

  explicit LayeredPlane(const Screen& screen)
      : order_(screen.order),
        layers_(screen.viewport.layers),
        keys_(std::make_unique_for_overwrite<HitKey[]>(static_cast<size_t>(tile_area) * layers_)) {
    std::ranges::fill(limits, std::numeric_limits<float>::infinity());
  }

  HWY_INLINE int read_row(int row, RowLayer* layers) const {
    uint8_t counts[tile_side];
    copy_row(counts_, row, counts);
    const int most = std::ranges::max(counts);
    for (int layer = 0; layer < most; ++layer) std::ranges::fill(layers[layer].primitives, no_primitive);
    for (int column = 0; column < tile_side; ++column) {
      for (int layer = 0; layer < counts[column]; ++layer) {
        const Hit hit = to_hit(keys_[tile_offset(column, row) * layers_ + layer]);
        layers[layer].depths[column] = hit.depth;
        layers[layer].primitives[column] = hit.primitive;
      }
    }
    return most;
  }

  HWY_INLINE void offer(int at, Hit hit) {
    const HitKey key = to_key(hit);
    HitKey* keys = &keys_[at * layers_];
    if (counts_[at] == layers_ && is_in_front(order_, keys[layers_ - 1], key)) return;
    counts_[at] = static_cast<uint8_t>(smaller(counts_[at] + 1, layers_));
    int layer = counts_[at] - 1;
    for (; layer > 0 && is_in_front(order_, key, keys[layer - 1]); --layer) keys[layer] = keys[layer - 1];
    keys[layer] = key;
    if (counts_[at] == layers_) limits[at] = smaller(to_hit(keys[layers_ - 1]).depth, limits[at]);
  }

  HWY_INLINE void offer(int at, hn::Mask<Floats> covered, hn::Vec<Floats> depth, uint32_t primitive) {
    alignas(64) float depths[strip_width * strip_width];
    hn::Store(depth, Floats(), depths);
    const auto may_win = hn::And(covered, hn::Le(depth, hn::Load(Floats(), limits + at)));
    for (uint64_t rest = hn::BitsFromMask(Floats(), may_win); rest != 0; rest &= rest - 1)
      offer(at + lowest_bit(rest), {depths[lowest_bit(rest)], primitive});
  }

 private:
  uint8_t counts_[tile_area]{};
  PrimitiveOrder order_;
  int layers_;
  std::unique_ptr<HitKey[]> keys_;
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
