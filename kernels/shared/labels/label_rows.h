// How the jobs that extract all labels at once read a label map.
//
// Its voxels are codes of type u8, u16 or u32, and code 0 is the background. The element of these jobs is one
// row of a brick, and a lane is one cell of that row. Corner x + 2y + 4z of a cell is a bit of a corner mask.
#pragma once

#include "kernels/shared/cubes/brick_count.h"
#include "kernels/shared/maths/lanes.h"

namespace isolens::kernels {

template <class Visitor>
ISOLENS_SHARED auto with_code_type(ScalarType type, Visitor visit) {
  if (type == ScalarType::u8) return visit(uint8_t{});
  if (type == ScalarType::u16) return visit(uint16_t{});
  return visit(uint32_t{});
}

ISOLENS_SHARED bool is_in_grid(Int3 dims, Int3 voxel) {
  return smallest(voxel) >= 0 && smallest(dims - voxel) > 0;
}

/// All beyond the volume is background.
ISOLENS_SHARED uint32_t code_at(const void* codes, ScalarType type, Int3 dims, Int3 voxel) {
  if (!is_in_grid(dims, voxel)) return 0;
  return with_code_type(type, [&](auto code) -> uint32_t {
    return static_cast<const decltype(code)*>(codes)[BrickGrid{dims}.offset(voxel)];
  });
}

ISOLENS_SHARED uint32_t code_at(const Extraction& labels, Int3 voxel) {
  return code_at(labels.voxels, labels.type, labels.grid.dims, voxel);
}

/// Reads the codes at those corners of a cell that are in the mask `Corners`.
template <uint32_t Corners>
ISOLENS_SHARED void read_cell(const Extraction& labels, Int3 cell, uint32_t (&codes)[8]) {
  const Int3 dims = labels.grid.dims;
  if (!is_in_grid(dims - Int3{1, 1, 1}, cell)) {
    for (int corner = 0; corner < 8; ++corner)
      codes[corner] = (Corners >> corner & 1) != 0 ? code_at(labels, cell + corner_step(corner)) : 0;
    return;
  }
  with_code_type(labels.type, [&](auto type) {
    const auto* const first = static_cast<const decltype(type)*>(labels.voxels) + labels.grid.offset(cell);
    for (int corner = 0; corner < 8; ++corner)
      codes[corner] = (Corners >> corner & 1) != 0 ? first[labels.grid.offset(corner_step(corner))] : 0;
  });
}

/// Rows are numbered by brick, and then within their brick.
ISOLENS_SHARED Int3 start_of_row(const BrickGrid& grid, uint32_t row) {
  return brick_row_start(grid.origin(row / brick_rows), static_cast<int>(row % brick_rows));
}

struct CellPlace {
  uint32_t row;
  int lane;
};

ISOLENS_SHARED CellPlace place_of_cell(const BrickGrid& grid, Int3 cell) {
  const Vec3<uint32_t> at = convert<uint32_t>(cell + Int3{1, 1, 1});
  return {grid.brick_of(cell) * brick_rows + at.z % brick_side * brick_side + at.y % brick_side,
          static_cast<int>(at.x % brick_length)};
}

/// Says which labels get a surface.
struct ShownCodes {
  /// There is one for each code, or none when all are shown.
  const uint8_t* flags = nullptr;

  ISOLENS_SHARED bool has(uint32_t code) const { return flags == nullptr ? code != 0 : flags[code] != 0; }
};

/// The codes at the corners of a row's cells, or with `IsWholeRow` false, of the one in `lane`. A voxel that
/// is absent reads as background.
template <bool IsWholeRow>
class CornersOfCells {
 public:
  ISOLENS_SHARED CornersOfCells(const Extraction& labels, Int3 start, int lane = own_lane()) {
    const CropBox& box = labels.box;
    if (!labels.has_clip && smallest(start - box.first) >= 0 &&
        smallest(box.last - start - Int3{lane_count, 1, 1}) >= 0) {
      with_code_type(labels.type, [&](auto code) {
        const auto* const first =
            static_cast<const decltype(code)*>(labels.voxels) + labels.grid.offset(start) + lane;
        for (int row = 0; row < 4; ++row) load_whole(row, first + labels.grid.offset(corner_step(2 * row)));
      });
      return;
    }
    const bool is_clipped = clipped_corners(labels, start) > 0;
    for (int row = 0; row < 4; ++row) {
      const Int3 first = start + corner_step(2 * row);
      present_[row] = present_voxels(labels, first, is_clipped);
      with_code_type(labels.type, [&](auto code) {
        load(row, static_cast<const decltype(code)*>(labels.voxels), labels.grid.offset(first), lane);
      });
    }
  }

  ISOLENS_SHARED uint32_t code(int lane, int corner) const {
    return codes_[corner >> 1][(IsWholeRow ? lane : 0) + (corner & 1)];
  }

  /// The lanes in which that corner is present.
  ISOLENS_SHARED uint32_t present(int corner) const {
    return static_cast<uint32_t>(present_[corner >> 1] >> (corner & 1));
  }

  /// The lanes whose corners are not all alike.
  ISOLENS_SHARED uint32_t mixed() const {
    return lanes_where([&](int lane) {
      uint32_t differences = 0;
      for (int corner = 1; corner < 8; ++corner) differences |= code(lane, corner) ^ code(lane, 0);
      return differences != 0;
    });
  }

  ISOLENS_SHARED uint32_t corners_with(int lane, uint32_t wanted) const {
    uint32_t corners = 0;
    for (int corner = 0; corner < 8; ++corner) corners |= (code(lane, corner) == wanted ? 1U : 0U) << corner;
    return corners;
  }

  /// The greatest code of a cell that is less than `bound`.
  ISOLENS_SHARED uint32_t code_below(int lane, uint32_t bound) const {
    uint32_t greatest = 0;
    for (int corner = 0; corner < 8; ++corner)
      greatest = larger(greatest, code(lane, corner) < bound ? code(lane, corner) : 0U);
    return greatest;
  }

  /// Finds the first label of every cell, for `for_each_label`. Few cells have another, and this vectorises.
  ISOLENS_SHARED void find_labels() {
    for (int lane = 0; lane < held_voxels - 1; ++lane) {
      first_codes_[lane] = code_below(lane, UINT32_MAX);
      first_corners_[lane] = corners_with(lane, first_codes_[lane]);
      second_codes_[lane] = code_below(lane, first_codes_[lane]);
    }
  }

  /// Calls `visit(code, corner mask)` for each label of a mixed cell that is shown.
  template <class Visit>
  ISOLENS_SHARED void for_each_label(int lane, const ShownCodes& shown, Visit visit) const {
    const int slot = IsWholeRow ? lane : 0;
    uint32_t label = first_codes_[slot];
    uint32_t corners = first_corners_[slot];
    for (uint32_t next = second_codes_[slot];; next = code_below(lane, label)) {
      if (shown.has(label)) visit(label, corners);
      if (next == 0) return;
      label = next;
      corners = corners_with(lane, label);
    }
  }

 private:
  static constexpr int held_voxels = IsWholeRow ? lane_count + 1 : 2;

  ISOLENS_SHARED static uint64_t present_voxels(const Extraction& labels, Int3 first, bool is_clipped) {
    uint64_t present = voxels_in_box(labels.box, first);
    for (uint64_t rest = is_clipped ? present : 0; rest != 0; rest &= rest - 1) {
      if (labels.is_clipped(first + Int3{lowest_bit(rest), 0, 0})) present ^= uint64_t{1} << lowest_bit(rest);
    }
    return present;
  }

  template <class Code>
  ISOLENS_SHARED void load_whole(int row, const Code* codes) {
    present_[row] = whole_window_row;
    for (int x = 0; x < held_voxels; ++x) codes_[row][x] = codes[x];
#if defined(__GNUC__) && !defined(__CUDA_ARCH__)
    // The rows of a brick lie far apart, so the processor does not foresee those of the next brick.
    __builtin_prefetch(codes + 2 * lane_count);
#endif
  }

  template <class Code>
  ISOLENS_SHARED void load(int row, const Code* codes, int64_t offset, int lane) {
    if constexpr (IsWholeRow) {
      // A box and a plane each leave one unbroken stretch of a row.
      for (int x = 0; x < held_voxels; ++x) codes_[row][x] = 0;
      const int first = present_[row] != 0 ? lowest_bit(present_[row]) : 0;
      const int end = first + count_bits(present_[row]);
      for (int x = first; x < end; ++x) codes_[row][x] = codes[offset + x];
    } else {
      for (int x = 0; x < held_voxels; ++x)
        codes_[row][x] = (present_[row] >> (lane + x) & 1) != 0 ? codes[offset + lane + x] : 0;
    }
  }

  uint32_t codes_[4][held_voxels];
  uint64_t present_[4];
  uint32_t first_codes_[held_voxels - 1], first_corners_[held_voxels - 1], second_codes_[held_voxels - 1];
};

/// What one thread of a job with lanes holds.
using CellCorners = CornersOfCells<!has_thread_for_each_lane>;

}  // namespace isolens::kernels
