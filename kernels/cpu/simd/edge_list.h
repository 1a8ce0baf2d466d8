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

#include "kernels/shared/cubes/lone_brick.h"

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

/// Crossed edges of a brick's window, in the order of their vertices.
class EdgeList {
 public:
  enum class Which : uint8_t { owned, used_by_cells };

  HWY_INLINE EdgeList(const BrickSurface& surface, Which which) {
    count_ = static_cast<int>((which == Which::owned ? list_owned(surface) : list_used(surface)) - entries_);
  }

  HWY_INLINE int count() const { return count_; }
  /// Its voxel is counted from the brick's first.
  HWY_INLINE EdgeId operator[](int i) const {
    const int entry = entries_[i];
    return {{entry & 63, entry >> 8 & 15, entry >> 12}, entry >> 6 & 3};
  }

 private:
  /// From its lowest bit, an entry holds x (6 bits), the axis (2), y (4) and z (4).
  static constexpr int entry_of(int y, int z, int axis) { return z << 12 | y << 8 | axis << 6; }

  HWY_INLINE uint16_t* list_owned(const BrickSurface& surface) {
    uint32_t crossed[brick_rows];
    for (int row = 0; row < brick_rows; ++row)
      crossed[row] = surface.edges[row].along_x | surface.edges[row].along_y | surface.edges[row].along_z;
    uint16_t* end = entries_;
    for (uint64_t rows = rows_with_any(crossed); rows != 0; rows &= rows - 1) {
      const unsigned row = lowest_bit(rows);
      const RowEdges& edges = surface.edges[row];
      const int first = entry_of(row % brick_side, row / brick_side, 0);
      end = append_places(end, edges.along_x, first);
      end = append_places(end, edges.along_y, first + entry_of(0, 0, 1));
      end = append_places(end, edges.along_z, first + entry_of(0, 0, 2));
    }
    return end;
  }

  HWY_INLINE uint16_t* list_used(const BrickSurface& surface) {
    uint16_t* end = entries_;
    const auto append = [&](uint64_t edges, int first) HWY_ATTR {
      end = append_places(end, static_cast<uint32_t>(edges), first);
      *end = static_cast<uint16_t>(first + brick_length);
      end += edges >> brick_length;
    };
    for (int z = 0; z < window_side; ++z) {
      for (int y = 0; y < window_side; ++y) {
        const WindowEdges edges = edges_of_cells(surface.high, surface.cells, y, z);
        if ((edges.along_x | edges.along_y | edges.along_z) == 0) continue;
        append(edges.along_x, entry_of(y, z, 0));
        append(edges.along_y, entry_of(y, z, 1));
        append(edges.along_z, entry_of(y, z, 2));
      }
    }
    return end;
  }

  uint16_t entries_[3 * window_rows * (brick_length + 1) + 8];
  int count_;
};

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
