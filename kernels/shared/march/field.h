// Reads a volume between its voxels. Texture units round differently from one device to the next, so the
// filtering is done here.
#pragma once

#include "kernels/shared/filters/sample_voxels.h"
#include "kernels/shared/stretch.h"

namespace isolens::kernels {

ISOLENS_SHARED size_t slice_size(const Int3& dims) {
  return size_t{static_cast<uint32_t>(dims.x)} * static_cast<uint32_t>(dims.y);
}

/// The eight voxels around a place, and how far it lies from the first toward the last.
struct GridCell {
  Int3 first;
  Float3 share;
  size_t offset;

  /// The place must lie within the grid, but for rounding. The grid has two voxels or more on each side, and
  /// fewer than 2^32 rows.
  ISOLENS_SHARED static GridCell at(const Int3& dims, const Float3& place) {
    const auto lower = [](float coordinate, int count) {
      return clamped(static_cast<int>(coordinate), 0, count - 2);
    };
    const Int3 first{lower(place.x, dims.x), lower(place.y, dims.y), lower(place.z, dims.z)};
    // Without signs, one multiplication widens the offset.
    const size_t offset =
        size_t{static_cast<uint32_t>(first.z) * dims.y + first.y} * static_cast<uint32_t>(dims.x) +
        static_cast<uint32_t>(first.x);
    return {first, place - convert<float>(first), offset};
  }

  /// A place beyond the grid is moved onto its border.
  ISOLENS_SHARED static GridCell nearest(const Int3& dims, const Float3& place) {
    const auto within = [](float coordinate, int count) {
      return clamped(coordinate, 0.0F, static_cast<float>(count - 1));
    };
    return at(dims, {within(place.x, dims.x), within(place.y, dims.y), within(place.z, dims.z)});
  }
};

/// Converts a float or an integer of up to 16 bits, exactly.
template <class Stored>
ISOLENS_SHARED float voxel_to_float(Stored value) {
#ifdef __CUDA_ARCH__
  // A GPU adds several times as fast as it converts a narrow integer.
  return std::is_integral_v<Stored> ? float_from_bits(0x4b400000 + static_cast<int>(value)) - 0x1.8p23F
                                    : static_cast<float>(value);
#else
  return static_cast<float>(value);
#endif
}

template <class Stored>
ISOLENS_SHARED float trilinear(const Stored* grid, const Int3& dims, const GridCell& cell) {
  const auto mix = [](float from, float to, float share) { return from + (to - from) * share; };
  const auto in_row = [&](const Stored* row) {
    return mix(voxel_to_float(row[0]), voxel_to_float(row[1]), cell.share.x);
  };
  const auto in_slice = [&](const Stored* row) {
    return mix(in_row(row), in_row(row + static_cast<uint32_t>(dims.x)), cell.share.y);
  };
  const Stored* const first = grid + cell.offset;
  return mix(in_slice(first), in_slice(first + slice_size(dims)), cell.share.z);
}

/// A value on a ray, and its change in one step.
struct Sloped {
  float value, slope;

  /// Between voxels the values run straight, so a peak or a pit between two samples lies about where their
  /// tangents meet. This returns its distance from the first, or NaN if both slope the same way.
  ISOLENS_SHARED float turn_before(const Sloped& next, float distance) const {
    return slope * next.slope < 0 ? (next.value - value - next.slope * distance) / (slope - next.slope) : NAN;
  }
};

template <class Stored>
ISOLENS_SHARED Sloped trilinear(const Stored* grid, const Int3& dims, const GridCell& cell,
                                const Float3& step) {
  const auto mix = [](const Sloped& from, const Sloped& to, float share, float rate) {
    const float rise = to.value - from.value;
    return Sloped{from.value + rise * share, from.slope + (to.slope - from.slope) * share + rise * rate};
  };
  const auto in_row = [&](const Stored* row) {
    const float rise = voxel_to_float(row[1]) - voxel_to_float(row[0]);
    return Sloped{voxel_to_float(row[0]) + rise * cell.share.x, rise * step.x};
  };
  const auto in_slice = [&](const Stored* row) {
    return mix(in_row(row), in_row(row + static_cast<uint32_t>(dims.x)), cell.share.y, step.y);
  };
  const Stored* const first = grid + cell.offset;
  return mix(in_slice(first), in_slice(first + slice_size(dims)), cell.share.z, step.z);
}

/// Gives a volume's values as floats, in a unit of its own: the stored one if `is_quick`, and otherwise what
/// the voxels' slope and intercept make of it.
///
/// Where a template takes `Stored`, it is the type of a quick field on an even grid, or void for any field.
struct ScalarField {
  Voxels voxels;
  Stretch stretch;
  /// The type is u8, u16, i16 or f32, and floats can tell the stored values apart.
  bool is_quick = false;

  /// Calls `read` with the voxels of a quick field, in their own type.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Read>
  ISOLENS_SHARED auto with_quick_type(Read read) const {
    if (voxels.type == ScalarType::f32) return read(static_cast<const float*>(voxels.data));
    if (voxels.type == ScalarType::u8) return read(static_cast<const uint8_t*>(voxels.data));
    if (voxels.type == ScalarType::i16) return read(static_cast<const int16_t*>(voxels.data));
    return read(static_cast<const uint16_t*>(voxels.data));
  }

  /// `place` is in even coordinates.
  template <class Stored = void>
  ISOLENS_SHARED GridCell cell_at(const Float3& place) const {
    const bool is_even = !std::is_void_v<Stored> || stretch.is_even();
    return GridCell::at(voxels.dims, is_even ? place : stretched_voxel(stretch, place));
  }

  template <class Stored = void>
  ISOLENS_SHARED float in_cell(const GridCell& cell) const {
    const auto read = [&](const auto* grid) { return trilinear(grid, voxels.dims, cell); };
    if constexpr (std::is_void_v<Stored>) {
      return is_quick ? with_quick_type(read)
                      : precisely_interpolated_value(voxels, convert<float>(cell.first) + cell.share, false);
    } else {
      return read(static_cast<const Stored*>(voxels.data));
    }
  }

  template <class Stored = void>
  ISOLENS_SHARED float at(const Float3& place) const {
    return in_cell<Stored>(cell_at<Stored>(place));
  }

  template <class Stored>
  ISOLENS_SHARED Sloped sloped_at(const Float3& place, const Float3& step) const {
    const GridCell cell = cell_at<Stored>(place);
    const auto read = [&](const auto* grid) { return trilinear(grid, voxels.dims, cell, step); };
    if constexpr (std::is_void_v<Stored>) {
      return is_quick && stretch.is_even() ? with_quick_type(read) : by_difference(*this, place, step);
    } else {
      return read(static_cast<const Stored*>(voxels.data));
    }
  }

  ISOLENS_SHARED float at_voxel(const Int3& voxel) const {
    if (!is_quick) return precise_voxel(voxels, voxel);
    return with_quick_type(
        [&](const auto* grid) { return static_cast<float>(grid[voxel_offset(voxels.dims, voxel)]); });
  }

 private:
  ISOLENS_RARE static Sloped by_difference(const ScalarField& field, const Float3 place, const Float3 step) {
    constexpr float parts = 32;
    const float value = field.at(place);
    return {value, (field.at(place + step * (1 / parts)) - value) * parts};
  }
  ISOLENS_RARE static Float3 stretched_voxel(const Stretch& stretch, const Float3 place) {
    return stretch.voxel_at(place);
  }
  ISOLENS_RARE static float precise_voxel(const Voxels& voxels, const Int3 voxel) {
    return static_cast<float>(voxel_value(voxels, voxel));
  }
};

/// Interpolates the three low bytes of a cell's words at once, with weights that add up to 256. `word_at`
/// takes a corner's offsets along x, y and z. The results run from 0 to 255 * 256.
template <class WordAt>
ISOLENS_SHARED Float3 blend_bytes(const Float3& share, WordAt word_at) {
  // Beside 2^15 a float counts in 256ths, so the addition does the scaling and the rounding.
  const auto weight = [](float part) { return bits_of(clamped(part, 0.0F, 1.0F) + 0x1p15F) & 0x1ffU; };
  const Vec3<uint32_t> toward{weight(share.x), weight(share.y), weight(share.z)};
  uint32_t all = 0;
  uint32_t outer = 0;
  const auto add = [&](uint32_t word, uint32_t part) {
    all += word * part;
    outer += (word & 0xff00ffU) * part;
  };
  const auto add_row = [&](int y, int z, uint32_t part) {
    const uint32_t upper = part * toward.x >> 8;
    add(word_at(0, y, z), part - upper);
    add(word_at(1, y, z), upper);
  };
  const auto add_slice = [&](int z, uint32_t part) {
    const uint32_t upper = part * toward.y >> 8;
    add_row(0, z, part - upper);
    add_row(1, z, upper);
  };
  add_slice(0, 256 - toward.z);
  add_slice(1, toward.z);
  const auto to_float = [](uint32_t sum) { return static_cast<float>(static_cast<int>(sum)); };
  return {to_float(outer & 0xffffU), to_float((all - outer) >> 8), to_float(outer >> 16)};
}

ISOLENS_SHARED Float3 blend_bytes(const uint32_t* words, const Int3& dims, const GridCell& cell) {
  const uint32_t* const first = words + cell.offset;
  const size_t slice = slice_size(dims);
  return blend_bytes(cell.share, [&](int x, int y, int z) {
    return (first + z * slice + y * size_t{static_cast<uint32_t>(dims.x)})[x];
  });
}

ISOLENS_SHARED Int3 voxel_of(const Int3& dims, size_t offset) {
  const size_t row = offset / dims.x;
  return {static_cast<int>(offset - row * dims.x), static_cast<int>(row % dims.y),
          static_cast<int>(row / dims.y)};
}

}  // namespace isolens::kernels
