#include "io/formats/hdf5/vtkhdf.h"

#include <algorithm>
#include <cmath>

#include "io/formats/header_limits.h"
#include "io/formats/vtk/mask.h"

namespace isolens {
namespace {

bool is_on_cells(const Hdf5Entry& entry) { return entry.path.starts_with("/VTKHDF/CellData/"); }

VtkGrid grid_of(const Hdf5Entry& entry) {
  VtkGrid grid;
  for (int i = 0; i < 9; ++i) grid.directions[i % 3][i / 3] = entry.directions[i];
  for (int axis = 0; axis < 3; ++axis) {
    grid.origin[axis] = entry.origin[axis];
    grid.spacing[axis] = entry.spacing[axis];
  }
  std::ranges::transform(entry.extent, grid.extent.begin(), [](double end) {
    return std::abs(end) < max_header_number ? static_cast<int64_t>(end) : 0;
  });
  return grid;
}

std::vector<uint64_t> without_ones(std::vector<uint64_t> sizes) {
  std::erase(sizes, 1);
  return sizes;
}

/// Returns the sizes of an array of one component over that many time steps.
std::vector<uint64_t> sizes_on(const VtkGrid& grid, bool on_cells, uint64_t steps) {
  std::vector<uint64_t> sizes = grid.describe({.is_on_cells = on_cells}).sizes;
  sizes.push_back(steps);
  return without_ones(sizes);
}

}  // namespace

bool vtkhdf_has_components(const Hdf5Entry& entry, const StoredArray& array) {
  const std::vector<uint64_t> sides = grid_of(entry).describe({.is_on_cells = is_on_cells(entry)}).sizes;
  return array.sizes.size() > 3 && std::equal(sides.begin() + 1, sides.end(), array.sizes.begin() + 1);
}

void mask_vtkhdf(const Hdf5File& file, const Hdf5Entry& entry, StoredArray& array,
                 std::unique_ptr<std::byte[]>& bytes, Volume& volume) {
  const VtkGrid grid = grid_of(entry);
  const std::vector<uint64_t> sizes(array.sizes.begin() + (vtkhdf_has_components(entry, array) ? 1 : 0),
                                    array.sizes.end());
  const uint64_t steps = sizes.size() > 3 ? sizes[3] : 1;
  const bool fits_grid = without_ones(sizes) == sizes_on(grid, is_on_cells(entry), steps);

  std::vector<VtkArray> masks;
  std::vector<const Hdf5Entry*> datasets;
  for (const Hdf5Entry& other : file.datasets()) {
    if (!is_vtk_mask(other.name()) || hdf5_parent(hdf5_parent(other.path)) != "/VTKHDF") continue;
    if (!fits_grid || without_ones(other.sizes()) != sizes_on(grid, is_on_cells(other), steps)) {
      volume.warnings.push_back("its " + other.name() +
                                " does not have the array's size, and is not applied");
      continue;
    }
    masks.push_back({.name = other.name(), .element = other.element, .is_on_cells = is_on_cells(other)});
    datasets.push_back(&other);
  }
  const VtkMask mask = read_vtk_mask(
      grid, {.name = entry.name(), .is_on_cells = is_on_cells(entry)}, masks,
      [&](size_t index) { return file.values(*datasets[index], masks[index].element, {1, 1}); }, steps);
  apply_vtk_mask(mask, array, bytes, volume, file.progress());
}

void place_vtkhdf(const Hdf5Entry& entry, Volume& volume) {
  grid_of(entry).place({.is_on_cells = is_on_cells(entry)}, volume);
}

}  // namespace isolens
