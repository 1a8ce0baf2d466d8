// Turns a brick's words of bits into lists, with few branches that depend on the bits.
#if defined(ISOLENS_SIMD_EDGE_LIST) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOLENS_SIMD_EDGE_LIST
#undef ISOLENS_SIMD_EDGE_LIST
#else
#define ISOLENS_SIMD_EDGE_LIST
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>

#include "kernels/shared/cubes/extraction.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// For each byte, the places of its set bits.
inline constexpr auto bit_places = [] {
  std::array<std::array<uint16_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1)
      places[byte][i++] = static_cast<uint16_t>(std::countr_zero(rest));
  }
  return places;
}();

/// Appends `first` plus the place of each set bit, with no branch. It may write eight entries too many.
HWY_INLINE uint16_t* append_places(uint16_t* end, uint32_t bits, int first) {
  const hn::FixedTag<uint16_t, 8> tag;
  auto firsts = hn::Set(tag, static_cast<uint16_t>(first));
  for (int shift = 0; shift < 32; shift += 8, firsts = hn::Add(firsts, hn::Set(tag, 8))) {
    const uint32_t byte = bits >> shift & 0xffU;
    hn::StoreU(hn::Add(firsts, hn::LoadU(tag, bit_places[byte].data())), tag, end);
    end += count_bits(byte);
  }
  return end;
}

/// A bit for each row of a brick that has any of `words`.
HWY_INLINE uint64_t rows_with_any(const uint32_t* words) {
  const hn::CappedTag<uint32_t, 16> tag;
  uint64_t rows = 0;
  for (size_t row = 0; row < brick_rows; row += hn::Lanes(tag))
    rows |= hn::BitsFromMask(tag, hn::Ne(hn::LoadU(tag, words + row), hn::Zero(tag))) << row;
  return rows;
}

/// A brick's crossed edges in their order, each as x, its axis and its row.
struct EdgeList {
  uint16_t entries[3 * brick_rows * brick_length + 8];
  int count = 0;

  HWY_INLINE explicit EdgeList(const BrickSurface& surface) {
    uint32_t crossed[brick_rows];
    for (int row = 0; row < brick_rows; ++row)
      crossed[row] = surface.edges[row].along_x | surface.edges[row].along_y | surface.edges[row].along_z;
    uint16_t* end = entries;
    for (uint64_t rows = rows_with_any(crossed); rows != 0; rows &= rows - 1) {
      const int row = lowest_bit(rows);
      const RowEdges& edges = surface.edges[row];
      end = append_places(end, edges.along_x, row << 7);
      end = append_places(end, edges.along_y, row << 7 | 1 << 5);
      end = append_places(end, edges.along_z, row << 7 | 2 << 5);
    }
    count = static_cast<int>(end - entries);
  }

  HWY_INLINE EdgeId edge(Int3 origin, int i) const {
    const int entry = entries[i];
    return {brick_row_start(origin, entry >> 7) + Int3{entry & 31, 0, 0}, entry >> 5 & 3};
  }
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
