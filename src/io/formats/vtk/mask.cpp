#include "io/formats/vtk/mask.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/chunks.h"
#include "base/os/large_memory.h"
#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/open/arrays/open_array.h"

namespace isolens {
namespace {

using Flags = std::vector<uint8_t>;
using Sizes = std::array<size_t, 3>;

// These are the bits of vtkGhostType that blank. The others mark values that are sound, but repeated
// elsewhere.
constexpr uint8_t hidden_point = 2;
constexpr uint8_t hidden_cell = 32;
constexpr size_t values_per_chunk = 1 << 16;

/// Calls `use` with a pointer of the element's type.
template <class Use>
void with_values(ElementType element, const std::byte* bytes, Use use) {
  with_element_type(element, [&]<class Number>(Number) { use(reinterpret_cast<const Number*>(bytes)); });
}

template <uint8_t Bit>
bool has_bit(double value) {
  return value > 0 && value <= UINT8_MAX && (static_cast<uint8_t>(value) & Bit) != 0;
}

Sizes sizes_of(const VtkGrid& grid, bool is_on_cells) {
  const std::vector<uint64_t> sizes = grid.describe({.is_on_cells = is_on_cells}).sizes;
  return {sizes[1], sizes[2], sizes[3]};
}

size_t count_of(const Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

bool has_any(const Flags& flags) { return std::ranges::find(flags, 1) != flags.end(); }

void add_to(Flags& flags, Flags more) {
  if (flags.empty()) {
    flags = std::move(more);
  } else {
    for (size_t i = 0; i < more.size(); ++i) flags[i] |= more[i];
  }
}

Flags inverted(Flags flags) {
  for (uint8_t& flag : flags) flag ^= 1;
  return flags;
}

/// Flags each cell that has a flagged corner, or each point that is a corner of a flagged cell.
Flags spread(const Flags& flags, const VtkGrid& grid, bool is_to_cells) {
  const Sizes from = sizes_of(grid, !is_to_cells);
  const Sizes to = sizes_of(grid, is_to_cells);
  const auto neighbours = [&](size_t index, size_t axis) {
    const size_t upper = is_to_cells ? index + 1 : index;
    return std::array{std::max<size_t>(upper, 1) - 1, std::min(upper, from[axis] - 1)};
  };
  const size_t steps = flags.size() / count_of(from);
  Flags result(steps * count_of(to));
  for_each_chunk(steps * to[2], 1, [&](size_t slice, size_t /*end*/) {
    for (size_t y = 0; y < to[1]; ++y) {
      uint8_t* const row = &result[(slice * to[1] + y) * to[0]];
      for (const size_t other_z : neighbours(slice % to[2], 2)) {
        for (const size_t other_y : neighbours(y, 1)) {
          const uint8_t* const other =
              &flags[((slice / to[2] * from[2] + other_z) * from[1] + other_y) * from[0]];
          for (size_t x = 0; x < to[0]; ++x) {
            const auto [left, right] = neighbours(x, 0);
            row[x] |= other[left] | other[right];
          }
        }
      }
    }
  });
  return result;
}

/// A surface leaves out the cells that touch a point with no data. So a point is blanked where all its cells
/// are, which hides exactly those cells unless they lie in a layer that is only one cell thick.
void hide_cells(const Flags& hidden, const VtkGrid& grid, VtkMask& mask) {
  add_to(mask.no_data, inverted(spread(inverted(hidden), grid, false)));
  const Flags dropped = spread(mask.no_data, grid, true);
  const Sizes cells = sizes_of(grid, true);
  const Sizes points = sizes_of(grid, false);
  for (size_t cell = 0; cell < hidden.size(); ++cell) {
    if (hidden[cell] == 0 || dropped[cell] == 1) continue;
    const size_t row = cell / cells[0];
    const size_t slice = row / cells[1];
    const size_t point_slice = slice / cells[2] * points[2] + slice % cells[2];
    mask.no_data[(point_slice * points[1] + row % cells[1]) * points[0] + cell % cells[0]] = 1;
    mask.hides_more = true;
  }
}

template <class Real>
void write_masked(const Flags& no_data, ElementType element, const std::byte* bytes, size_t count,
                  Real* reals) {
  const size_t components = count / no_data.size();
  with_values(element, bytes, [&](const auto* values) {
    for_each_chunk(count, values_per_chunk, [&](size_t first, size_t end) {
      for (size_t i = first; i < end; ++i)
        reals[i] = no_data[i / components] == 1 ? NAN : static_cast<Real>(values[i]);
    });
  });
}

}  // namespace

VtkMask read_vtk_mask(const VtkGrid& grid, const VtkArray& masked, const std::vector<VtkArray>& arrays,
                      const ReadVtkArray& read, size_t steps) {
  if (is_vtk_mask(masked.name)) return {};
  const auto find = [&](std::string_view name, bool is_on_cells) {
    return std::ranges::find_if(arrays, [&](const VtkArray& array) {
      return array.name == name && array.is_on_cells == is_on_cells && array.components == 1 &&
             (array.time_steps.empty() || masked.time_steps.empty() || array.time_steps == masked.time_steps);
    });
  };
  const auto read_flags = [&](std::string_view name, bool is_on_cells, bool (*is_flagged)(double)) {
    const auto array = find(name, is_on_cells);
    if (array == arrays.end()) return Flags();
    const auto bytes =
        within("array " + in_quotes(name), [&] { return read(static_cast<size_t>(array - arrays.begin())); });
    Flags flags(steps * count_of(sizes_of(grid, is_on_cells)));
    with_values(array->element, bytes.get(), [&](const auto* values) {
      for (size_t i = 0; i < flags.size(); ++i) flags[i] = is_flagged(static_cast<double>(values[i])) ? 1 : 0;
    });
    return has_any(flags) ? flags : Flags();
  };
  VtkMask mask{
      .no_data = read_flags(vtk_valid_mask, masked.is_on_cells, [](double value) { return value == 0; }),
      .is_resampled = find(vtk_valid_mask, masked.is_on_cells) != arrays.end()};
  Flags points = read_flags(vtk_ghost_type, false, has_bit<hidden_point>);
  Flags cells = read_flags(vtk_ghost_type, true, has_bit<hidden_cell>);
  if (masked.is_on_cells) {
    add_to(mask.no_data, std::move(cells));
    if (!points.empty()) add_to(mask.no_data, spread(points, grid, true));
  } else {
    add_to(mask.no_data, std::move(points));
    if (!cells.empty()) hide_cells(cells, grid, mask);
  }
  return mask;
}

bool has_vtk_masks(const std::vector<VtkArray>& arrays) {
  return std::ranges::any_of(arrays, is_vtk_mask, &VtkArray::name);
}

bool describe_vtk_only(const StoredArray& stored, bool may_have_masks, const ReadRequest& request,
                       Volume& volume) {
  if (may_have_masks && stored.element.kind != ElementType::Kind::real) return false;
  if (!describe_only(stored, request, volume)) return false;
  volume.has_mask = may_have_masks;
  return true;
}

void apply_vtk_mask(const VtkMask& mask, StoredArray& stored, std::unique_ptr<std::byte[]>& bytes,
                    Volume& volume, const Progress& progress) {
  const bool is_masked = has_any(mask.no_data);
  volume.has_mask = is_masked || mask.is_resampled;
  if (!is_masked) return;
  if (mask.hides_more) {
    volume.warnings.emplace_back(
        "some of its blanked cells lie between cells that are not, and their neighbours are left out with "
        "them");
  }
  const ElementType element = stored.element;
  const size_t count = checked_size(stored) / element.size;
  to_native_order({bytes.get(), count * element.size}, element, stored.byte_order, progress);
  stored.byte_order = std::endian::native;
  // A float holds every integer of 16 bits.
  if (element.kind != ElementType::Kind::real)
    stored.element = {ElementType::Kind::real, element.size <= 2 ? sizeof(float) : sizeof(double)};
  std::unique_ptr<std::byte[]> wider;
  if (stored.element != element) {
    require_memory(checked_size(stored));
    wider = os::allocate_large(checked_size(stored));
  }
  std::byte* const reals = wider ? wider.get() : bytes.get();
  if (stored.element.size == sizeof(float)) {
    write_masked(mask.no_data, element, bytes.get(), count, reinterpret_cast<float*>(reals));
  } else {
    write_masked(mask.no_data, element, bytes.get(), count, reinterpret_cast<double*>(reals));
  }
  if (wider) bytes = std::move(wider);
}

}  // namespace isolens
