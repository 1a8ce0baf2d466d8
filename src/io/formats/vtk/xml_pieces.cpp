#include "io/formats/vtk/xml_pieces.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/formats/vtk/xml_elements.h"

namespace isolens {
namespace {

/// Ghost layers and shared faces repeat some voxels, but not as often as this.
constexpr size_t max_coverage = 32;

}  // namespace

void add_vtk_coordinates(VtkXmlFile& file, pugi::xml_node dataset, VtkGrid& grid) {
  if (!grid.coordinates) return;
  for (const pugi::xml_node piece : children_named(dataset, "Piece")) {
    const VtkGrid own{parse_vtk_extent(piece, "Extent")};
    if (own.points_along(0) == 0 || own.points_along(1) == 0 || own.points_along(2) == 0) continue;
    const std::vector<pugi::xml_node> arrays = children_named(child_named(piece, "Coordinates"), "DataArray");
    if (arrays.size() != 3) throw BadData("a piece lacks its three arrays of Coordinates");
    for (size_t axis = 0; axis < 3; ++axis) {
      if (own.extent[2 * axis] < grid.extent[2 * axis] ||
          own.extent[2 * axis + 1] > grid.extent[2 * axis + 1])
        reject_attribute(piece, "Extent", "it reaches beyond the WholeExtent");
      const std::optional<ElementType> element = find_element_type(attribute_text(arrays[axis], "type"));
      if (!element) reject_attribute(arrays[axis], "type", "coordinates must be numbers");
      const size_t size = own.points_along(axis) * element->size;
      const auto bytes = within(fmt::format("its {} coordinates", "xyz"[axis]),
                                [&] { return file.read_values(arrays[axis], *element, size, {0, 0}); });
      std::vector<double>& whole = (*grid.coordinates)[axis];
      whole.resize(grid.points_along(axis), NAN);
      std::ranges::copy(to_doubles({bytes.get(), size}, *element),
                        whole.begin() + (own.extent[2 * axis] - grid.extent[2 * axis]));
    }
  }
}

VtkAssembly::VtkAssembly(const VtkGrid& grid, VtkArray array)
    : grid_(grid), array_(std::move(array)), whole_(grid.describe(array_)), size_(checked_size(whole_)) {}

void VtkAssembly::add(VtkXmlFile& file, pugi::xml_node piece, pugi::xml_node node, ProgressSpan span) {
  const VtkExtent extent = parse_vtk_extent(piece, "Extent");
  const VtkGrid own_grid{extent};
  const std::vector<uint64_t> sizes = own_grid.describe(array_).sizes;
  Piece part{.sizes = {sizes[1], sizes[2], sizes[3]}};
  for (size_t axis = 0; axis < 3; ++axis) {
    if (part.sizes[axis] == 0 || (array_.is_on_cells && extent[2 * axis] == extent[2 * axis + 1])) return;
    if (extent[2 * axis] < grid_.extent[2 * axis] || extent[2 * axis + 1] > grid_.extent[2 * axis + 1]) {
      reject_attribute(piece, "Extent", "it reaches beyond the WholeExtent");
    }
    part.start[axis] = static_cast<uint64_t>(extent[2 * axis] - grid_.extent[2 * axis]);
  }
  if (!node) throw BadData("a piece lacks it, or has it with another type");
  const size_t size = own_grid.size_of(array_);
  read_size_ += size;
  if (read_size_ > max_coverage * size_) refuse("its pieces cover the grid more than {} times", max_coverage);
  require_memory(read_size_);
  part.values = file.read_values(node, array_.element, size, span);
  // Only the pieces that have something to hide need have masks.
  const VtkArrayList list = list_vtk_arrays(piece, "");
  VtkMask mask = read_vtk_mask(own_grid, array_, list.arrays, [&](size_t index) {
    const VtkArray& array = list.arrays[index];
    return file.read_values(list.nodes[index], array.element, own_grid.size_of(array), {span.to, span.to});
  });
  part.no_data = std::move(mask.no_data);
  mask_.is_resampled = mask_.is_resampled || mask.is_resampled;
  mask_.hides_more = mask_.hides_more || mask.hides_more;
  pieces_.push_back(std::move(part));
}

void VtkAssembly::add_all(VtkXmlFile& file, pugi::xml_node image, ProgressSpan span) {
  const std::vector<pugi::xml_node> pieces = children_named(image, "Piece");
  for (size_t i = 0; i < pieces.size(); ++i) {
    add(file, pieces[i], find_array(pieces[i]), {span.at(i, pieces.size()), span.at(i + 1, pieces.size())});
  }
}

void VtkAssembly::finish(Volume& volume, Progress& progress) {
  if (read_size_ < size_) throw BadData("its pieces do not cover the WholeExtent");
  if (pieces_.size() == 1) mask_.no_data = std::move(pieces_[0].no_data);
  auto bytes = pieces_.size() == 1 ? std::move(pieces_[0].values) : joined();
  apply_vtk_mask(mask_, whole_, bytes, volume, progress);
  adopt_array(whole_, std::move(bytes), volume, progress);
}

pugi::xml_node VtkAssembly::find_array(pugi::xml_node piece) const {
  const VtkArrayList list = list_vtk_arrays(piece, "");
  for (size_t i = 0; i < list.arrays.size(); ++i) {
    const VtkArray& other = list.arrays[i];
    if (other.name == array_.name && other.is_on_cells == array_.is_on_cells &&
        other.element == array_.element && other.components == array_.components &&
        (array_.time_steps.empty() || other.time_steps == array_.time_steps)) {
      return list.nodes[i];
    }
  }
  return {};
}

void VtkAssembly::copy_row(const Piece& piece, size_t row, size_t first, std::byte* whole) {
  const size_t length = piece.sizes[0];
  const std::byte* const values = &piece.values[row * length * voxel_size()];
  if (mask_.no_data.empty()) {
    std::memcpy(&whole[first * voxel_size()], values, length * voxel_size());
    return;
  }
  for (size_t x = 0; x < length; ++x) {
    const bool has_data = piece.no_data.empty() || piece.no_data[row * length + x] == 0;
    if (!has_data && mask_.no_data[first + x] == 0) continue;
    std::memcpy(&whole[(first + x) * voxel_size()], &values[x * voxel_size()], voxel_size());
    mask_.no_data[first + x] = has_data ? 0 : 1;
  }
}

std::unique_ptr<std::byte[]> VtkAssembly::joined() {
  auto whole = os::allocate_large(size_);
  std::vector<bool> is_covered(size_ / voxel_size());
  if (std::ranges::any_of(pieces_, [](const Piece& piece) { return !piece.no_data.empty(); }))
    mask_.no_data.assign(is_covered.size(), 1);
  for (Piece& piece : pieces_) {
    for (size_t row = 0; row < piece.sizes[1] * piece.sizes[2]; ++row) {
      const size_t y = piece.start[1] + row % piece.sizes[1];
      const size_t z = piece.start[2] + row / piece.sizes[1];
      const size_t first = (z * whole_.sizes[2] + y) * whole_.sizes[1] + piece.start[0];
      copy_row(piece, row, first, whole.get());
      std::fill_n(is_covered.begin() + static_cast<ptrdiff_t>(first), piece.sizes[0], true);
    }
    piece.values.reset();
  }
  if (std::find(is_covered.begin(), is_covered.end(), false) != is_covered.end()) {
    throw BadData("its pieces do not cover the WholeExtent");
  }
  return whole;
}

}  // namespace isolens
