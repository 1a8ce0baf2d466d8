// The bounds of a group's primitives, and their reductions.
#if defined(ISOLENS_SIMD_BOXES) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_BOXES
#undef ISOLENS_SIMD_BOXES
#else
#define ISOLENS_SIMD_BOXES
#endif

#include <hwy/highway.h>

#include "kernels/cpu/binning.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A vector holds one word for each of several primitives.
using Words = hn::CappedTag<uint64_t, HWY_HAVE_SCALABLE ? 2 : 8>;
using Sides = hn::Repartition<uint16_t, Words>;
using Halves = hn::Repartition<uint32_t, Words>;
constexpr int words_per_vector = HWY_MAX_LANES_D(Words);

/// A rectangle as four 16-bit sides. Right and bottom are complemented, so the least of each side gives the
/// bounds of several, and the greatest their overlap.
HWY_INLINE uint64_t to_box(const PixelRect& area) {
  const auto side = [](int place) { return uint64_t{static_cast<uint16_t>(place + BinnedVertex::bias)}; };
  return side(area.left) | side(area.top) << 16 | ~(side(area.right) | side(area.bottom) << 16) << 32;
}

HWY_INLINE PixelRect to_area(uint64_t box) {
  const auto place = [](uint64_t side) { return static_cast<int>(side & 0xffffU) - BinnedVertex::bias; };
  return {place(box), place(box >> 16), place(~box >> 32), place(~box >> 48)};
}

constexpr uint64_t no_box = ~uint64_t{0};

template <class Tag>
HWY_INLINE hn::Vec<Tag> load_as(Tag tag, const void* words) {
  return hn::Load(tag, static_cast<const hn::TFromD<Tag>*>(words));
}

/// The least of the lanes at each place in a word.
template <class Tag>
HWY_INLINE uint64_t least_word(Tag /*tag*/, hn::Vec<Tag> parts) {
  if constexpr (HWY_MAX_LANES_D(Tag) * sizeof(hn::TFromD<Tag>) == sizeof(uint64_t)) {
    return hn::GetLane(hn::BitCast(hn::Repartition<uint64_t, Tag>(), parts));
  } else {
    const hn::Half<Tag> half;
    return least_word(half, hn::Min(hn::LowerHalf(half, parts), hn::UpperHalf(half, parts)));
  }
}

/// Some primitives of a group.
struct Selection {
  uint32_t mask;
  uint64_t box;
  float nearest;
};

/// What a group's primitives cover of the viewport's rectangle.
struct Boxes {
  alignas(64) uint64_t boxes[Group::size];
  /// The upper half holds the bits of a depth that is not negative.
  alignas(64) uint64_t nearest[Group::size];

  HWY_INLINE void set(int lane, const PixelRect& area, float depth) {
    boxes[lane] = (area.width() <= 0) | (area.height() <= 0) ? no_box : to_box(area);
    nearest[lane] = uint64_t{bits_of(larger(depth, 0.0F))} << 32;
  }

  HWY_INLINE Selection alone(int lane) const {
    return {1U << lane, boxes[lane], float_from_bits(static_cast<uint32_t>(nearest[lane] >> 32))};
  }

  HWY_INLINE uint64_t bounds() const {
    auto least = load_as(Sides(), boxes);
    for (int lane = words_per_vector; lane < Group::size; lane += words_per_vector)
      least = hn::Min(least, load_as(Sides(), boxes + lane));
    return least_word(Sides(), least);
  }

  HWY_INLINE Selection touching(const PixelRect& tile) const {
    const auto limit = hn::BitCast(
        Sides(), hn::Set(Words(), to_box({tile.right - 1, tile.bottom - 1, tile.left + 1, tile.top + 1})));
    auto least_sides = hn::Set(Sides(), UINT16_MAX);
    auto least_depths = hn::Set(Halves(), UINT32_MAX);
    uint32_t mask = 0;
    for (int lane = 0; lane < Group::size; lane += words_per_vector) {
      const auto excess = hn::BitCast(Words(), hn::SaturatedSub(load_as(Sides(), boxes + lane), limit));
      const auto touches = hn::Eq(excess, hn::Zero(Words()));
      const auto kept = [&](auto tag, const uint64_t* words) HWY_ATTR {
        return hn::BitCast(tag, hn::IfThenElse(touches, hn::Load(Words(), words), hn::Set(Words(), no_box)));
      };
      least_sides = hn::Min(least_sides, kept(Sides(), boxes + lane));
      least_depths = hn::Min(least_depths, kept(Halves(), nearest + lane));
      mask |= static_cast<uint32_t>(hn::BitsFromMask(Words(), touches)) << lane;
    }
    return {mask, least_word(Sides(), least_sides),
            float_from_bits(static_cast<uint32_t>(least_word(Halves(), least_depths) >> 32))};
  }
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
