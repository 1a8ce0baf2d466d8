// Gathers scattered triples into a structure of arrays.
#if defined(ISOLENS_SIMD_GATHER) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_GATHER
#undef ISOLENS_SIMD_GATHER
#else
#define ISOLENS_SIMD_GATHER
#endif

#include <hwy/highway.h>

#include "kernels/cpu/columns.h"
#include "kernels/draw_options.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Loads, into each four lanes, the triple that every fourth of `indices` names.
template <class Tag, class T>
HWY_INLINE hn::Vec<Tag> load_triples(Tag tag, const Vec3<T>* triples, const uint32_t* indices) {
  if constexpr (HWY_MAX_LANES_D(Tag) == 4) {
    return hn::LoadN(tag, &triples[*indices].x, 3);
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_triples(half, triples, indices + hn::MaxLanes(half)),
                       load_triples(half, triples, indices));
  }
}

/// Whole triples are loaded and then transposed, which is faster than the processors' own gathers.
template <class T, int Length>
HWY_NOINLINE void gather(const Vec3<T>* triples, const uint32_t* indices, Vec3Columns<T, Length>& columns,
                         size_t count = Length) {
  const hn::CappedTag<T, HWY_HAVE_SCALABLE ? 4 : 16> tag;
  const hn::Repartition<uint64_t, decltype(tag)> pairs;
  for (size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto first = load_triples(tag, triples, indices + i);
    const auto second = load_triples(tag, triples, indices + i + 1);
    const auto third = load_triples(tag, triples, indices + i + 2);
    const auto fourth = load_triples(tag, triples, indices + i + 3);
    const auto early_xy = hn::BitCast(pairs, hn::InterleaveLower(tag, first, second));
    const auto late_xy = hn::BitCast(pairs, hn::InterleaveLower(tag, third, fourth));
    const auto early_z = hn::BitCast(pairs, hn::InterleaveUpper(tag, first, second));
    const auto late_z = hn::BitCast(pairs, hn::InterleaveUpper(tag, third, fourth));
    hn::Store(hn::BitCast(tag, hn::InterleaveLower(pairs, early_xy, late_xy)), tag, columns.x + i);
    hn::Store(hn::BitCast(tag, hn::InterleaveUpper(pairs, early_xy, late_xy)), tag, columns.y + i);
    hn::Store(hn::BitCast(tag, hn::InterleaveLower(pairs, early_z, late_z)), tag, columns.z + i);
  }
}

/// Gathers `vectors` at the corners of faces.
template <int Length>
HWY_INLINE void gather(const Float3* vectors, const Vec3Columns<uint32_t, Length>& faces,
                       CornerColumns<Length>& corners, size_t count = Length) {
  gather(vectors, faces.x, corners.a, count);
  gather(vectors, faces.y, corners.b, count);
  gather(vectors, faces.z, corners.c, count);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
