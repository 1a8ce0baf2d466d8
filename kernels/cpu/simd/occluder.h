// Finds the groups of primitives that lie behind what a tile already holds.
#if defined(ISOLENS_SIMD_OCCLUDER) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_OCCLUDER
#undef ISOLENS_SIMD_OCCLUDER
#else
#define ISOLENS_SIMD_OCCLUDER
#endif

#include <hwy/highway.h>

#include <span>

#include "kernels/cpu/binning.h"
#include "kernels/cpu/simd/tile_planes.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

/// Tests a group against the limit of each pixel within its bounds.
HWY_INLINE bool is_hidden(const Group& group, const float* limits) {
  const Floats floats;
  const int lanes = static_cast<int>(hn::Lanes(floats));
  for (int column = group.left & -strip_width; column < group.right; column += strip_width) {
    auto farthest = hn::Zero(floats);
    for (int at = tile_offset(column, group.top) & -lanes; at < tile_offset(column, group.bottom);
         at += lanes)
      farthest = hn::Max(farthest, hn::Load(floats, limits + at));
    if (!hn::AllTrue(floats, hn::Lt(farthest, hn::Set(floats, group.nearest)))) return false;
  }
  return true;
}

/// Tells most hidden groups at a glance, from the farthest limit that each of 8 x 8 squares was last seen to
/// have.
class Occluder {
 public:
  Occluder() { std::ranges::fill(farthest_, std::numeric_limits<float>::infinity()); }

  template <class Plane>
  HWY_INLINE bool hides(const Group& group, std::span<const Plane> planes) {
    const uint64_t in_doubt = squares_of(group) & ~squares_nearer_than(group.nearest);
    if (in_doubt == 0) return true;
    for (const Plane& plane : planes) {
      if (!is_hidden(group, plane.limits)) return false;
    }
    for (uint64_t rest = in_doubt; rest != 0; rest &= rest - 1) refresh(lowest_bit(rest), planes);
    return true;
  }

 private:
  static constexpr int side = tile_side / 8;

  /// Returns a bit for each square that the group touches, with a byte for each row of squares.
  HWY_INLINE static uint64_t squares_of(const Group& group) {
    const uint64_t in_row = (2U << (group.right - 1) / side) - (1U << group.left / side);
    const uint64_t rows =
        (uint64_t{0x100} << (group.bottom - 1) / side * 8) - (uint64_t{1} << group.top / side * 8);
    return in_row * 0x0101010101010101U & rows;
  }

  HWY_INLINE uint64_t squares_nearer_than(float depth) const {
    const Floats floats;
    uint64_t nearer = 0;
    for (size_t square = 0; square < 64; square += hn::Lanes(floats))
      nearer |= hn::BitsFromMask(floats, hn::Lt(hn::Load(floats, farthest_ + square), hn::Set(floats, depth)))
                << square;
    return nearer;
  }

  template <class Plane>
  HWY_INLINE void refresh(int square, std::span<const Plane> planes) {
    const Floats floats;
    auto farthest = hn::Zero(floats);
    for (const Plane& plane : planes) {
      for (int column = 0; column < side; column += strip_width) {
        const float* limits = plane.limits + tile_offset(square % 8 * side + column, square / 8 * side);
        for (size_t at = 0; at < size_t{side} * strip_width; at += hn::Lanes(floats))
          farthest = hn::Max(farthest, hn::Load(floats, limits + at));
      }
    }
    farthest_[square] = hn::ReduceMax(floats, farthest);
  }

  alignas(64) float farthest_[64];
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
