// Converts fragments to and from a structure of arrays.
#if defined(ISOLENS_SIMD_FRAGMENT_COLUMNS) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_FRAGMENT_COLUMNS
#undef ISOLENS_SIMD_FRAGMENT_COLUMNS
#else
#define ISOLENS_SIMD_FRAGMENT_COLUMNS
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <limits>

#include "kernels/draw_options.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr Fragment no_fragment{std::numeric_limits<float>::infinity()};

/// A run of fragments, as three words each: compilers do not vectorise members of mixed sizes well.
template <int Length>
struct FragmentColumns {
  static_assert(sizeof(Fragment) == 12 && offsetof(Fragment, alpha) == 10 && HWY_IS_LITTLE_ENDIAN);

  alignas(64) uint32_t depths[Length], normals[Length], sides_and_alphas[Length];

  HWY_INLINE void set(int i, const Fragment& fragment, bool is_hit) {
    depths[i] = bits_of(is_hit ? fragment.depth : no_fragment.depth);
    normals[i] = is_hit ? fragment.normal : 0;
    sides_and_alphas[i] = is_hit ? fragment.side | uint32_t{fragment.alpha} << 16 : 0;
  }

  HWY_INLINE bool is_hit(int i) const { return is_finite(float_from_bits(depths[i])); }

  HWY_INLINE void load(const Fragment* fragments) {
    const hn::CappedTag<uint32_t, Length> tag;
    for (size_t i = 0; i < Length; i += hn::Lanes(tag)) {
      auto depth = hn::Undefined(tag);
      auto normal = hn::Undefined(tag);
      auto rest = hn::Undefined(tag);
      hn::LoadInterleaved3(tag, reinterpret_cast<const uint32_t*>(fragments + i), depth, normal, rest);
      hn::Store(depth, tag, depths + i);
      hn::Store(normal, tag, normals + i);
      hn::Store(rest, tag, sides_and_alphas + i);
    }
  }

  HWY_INLINE void store(Fragment* fragments) const {
    const hn::CappedTag<uint32_t, Length> tag;
    for (size_t i = 0; i < Length; i += hn::Lanes(tag)) {
      hn::StoreInterleaved3(hn::Load(tag, depths + i), hn::Load(tag, normals + i),
                            hn::Load(tag, sides_and_alphas + i), tag,
                            reinterpret_cast<uint32_t*>(fragments + i));
    }
  }
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
