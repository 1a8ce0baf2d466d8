#include "io/formats/vtk/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "base/os/large_memory.h"
#include "io/decode/element_types.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/header_limits.h"
#include "io/formats/vtk/grid.h"
#include "io/formats/vtk/mask.h"
#include "io/formats/vtk/xml_file.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/data_files.h"
#include "io/open/sequences/frame_stack.h"

namespace isolens {
namespace {

using Node = pugi::xml_node;

/// Ghost layers and shared faces repeat some voxels, but not as often as this.
constexpr size_t max_coverage = 32;

VtkExtent parse_extent(Node node, std::string_view name) {
  if (attribute_text(node, name).empty()) reject_attribute(node, name, "it must be there");
  const std::vector<double> numbers = attribute_numbers(node, name, std::vector<double>(6));
  VtkExtent extent{};
  for (size_t i = 0; i < extent.size(); ++i) {
    if (numbers[i] != std::floor(numbers[i]) || std::abs(numbers[i]) > max_header_number)
      reject_attribute(node, name, "it must be six whole numbers");
    extent[i] = static_cast<int64_t>(numbers[i]);
  }
  return extent;
}

VtkGrid parse_grid(Node image) {
  const auto vector = [&](std::string_view name, double usual) {
    const std::vector<double> numbers = attribute_numbers(image, name, std::vector<double>(3, usual));
    return glm::dvec3(numbers[0], numbers[1], numbers[2]);
  };
  VtkGrid grid{parse_extent(image, "WholeExtent"), vector("Origin", 0), vector("Spacing", 1)};
  const std::vector<double> rows = attribute_numbers(image, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  for (int i = 0; i < 9; ++i) grid.directions[i % 3][i / 3] = rows[i];
  return grid;
}

struct ArrayList {
  std::vector<VtkArray> arrays;
  std::vector<Node> nodes;
};

/// `prefix` is "P" in a .pvti, which only declares its arrays.
ArrayList list_arrays(Node parent, const std::string& prefix) {
  ArrayList list;
  for (const bool is_on_cells : {false, true}) {
    const Node data = child_named(parent, prefix + (is_on_cells ? "CellData" : "PointData"));
    const std::string_view active = attribute_text(data, "Scalars");
    for (const Node node : children_named(data, prefix + "DataArray")) {
      const std::optional<ElementType> element = find_element_type(attribute_text(node, "type"));
      if (!element) continue;
      const std::string name(attribute_text(node, "Name"));
      const uint64_t components = attribute_count(node, "NumberOfComponents", 1, max_vtk_components);
      list.arrays.push_back({name, *element, components, is_on_cells, !name.empty() && name == active,
                             std::string(attribute_text(node, "TimeStep"))});
      list.nodes.push_back(node);
    }
  }
  return list;
}

/// Each piece of a rectilinear grid has the coordinates of its own points.
void add_coordinates(VtkXmlFile& file, Node dataset, VtkGrid& grid) {
  if (!grid.coordinates) return;
  for (const Node piece : children_named(dataset, "Piece")) {
    const VtkGrid own{parse_extent(piece, "Extent")};
    if (own.points_along(0) == 0 || own.points_along(1) == 0 || own.points_along(2) == 0) continue;
    const std::vector<Node> arrays = children_named(child_named(piece, "Coordinates"), "DataArray");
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

/// Puts one array together from pieces, which may overlap but must leave no hole.
class Assembly {
 public:
  Assembly(const VtkGrid& grid, VtkArray array)
      : grid_(grid), array_(std::move(array)), whole_(grid.describe(array_)), size_(checked_size(whole_)) {}

  /// `node` is the array's DataArray in that piece.
  void add(VtkXmlFile& file, Node piece, Node node, ProgressSpan span) {
    const VtkExtent extent = parse_extent(piece, "Extent");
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
    if (read_size_ > max_coverage * size_)
      refuse("its pieces cover the grid more than {} times", max_coverage);
    require_memory(read_size_);
    part.values = file.read_values(node, array_.element, size, span);
    // Only the pieces that have something to hide need have masks.
    const ArrayList list = list_arrays(piece, "");
    VtkMask mask = read_vtk_mask(own_grid, array_, list.arrays, [&](size_t index) {
      const VtkArray& array = list.arrays[index];
      return file.read_values(list.nodes[index], array.element, own_grid.size_of(array), {span.to, span.to});
    });
    part.no_data = std::move(mask.no_data);
    mask_.is_resampled = mask_.is_resampled || mask.is_resampled;
    mask_.hides_more = mask_.hides_more || mask.hides_more;
    pieces_.push_back(std::move(part));
  }

  void add_all(VtkXmlFile& file, Node image, ProgressSpan span) {
    const std::vector<Node> pieces = children_named(image, "Piece");
    for (size_t i = 0; i < pieces.size(); ++i) {
      add(file, pieces[i], find_array(pieces[i]), {span.at(i, pieces.size()), span.at(i + 1, pieces.size())});
    }
  }

  void finish(Volume& volume, Progress& progress) {
    if (read_size_ < size_) throw BadData("its pieces do not cover the WholeExtent");
    if (pieces_.size() == 1) mask_.no_data = std::move(pieces_[0].no_data);
    auto bytes = pieces_.size() == 1 ? std::move(pieces_[0].values) : joined();
    apply_vtk_mask(mask_, whole_, bytes, volume, progress);
    adopt_array(whole_, std::move(bytes), volume, progress);
  }

 private:
  struct Piece {
    std::array<uint64_t, 3> start{};
    std::array<uint64_t, 3> sizes{};
    std::unique_ptr<std::byte[]> values;
    std::vector<uint8_t> no_data;
  };

  size_t voxel_size() const { return array_.components * array_.element.size; }

  Node find_array(Node piece) const {
    const ArrayList list = list_arrays(piece, "");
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

  /// Where pieces overlap, a voxel has data if any of them gives it some.
  void copy_row(const Piece& piece, size_t row, size_t first, std::byte* whole) {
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

  std::unique_ptr<std::byte[]> joined() {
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

  VtkGrid grid_;
  VtkArray array_;
  StoredArray whole_;
  size_t size_;
  size_t read_size_ = 0;
  std::vector<Piece> pieces_;
  VtkMask mask_;
};

/// Returns the element that the file's type names, which must be there.
Node dataset_of(const VtkXmlFile& file, std::string_view allowed_types) {
  const std::string_view type = attribute_text(file.root(), "type");
  if (!is_one_of(lower_case(type), allowed_types)) reject_vtk_dataset(type);
  const Node dataset = child_named(file.root(), type);
  if (!dataset) refuse("its XML has no {} element", printable(type));
  return dataset;
}

template <class Use>
auto with_named_file(const std::filesystem::path& owner, const std::string& name, ReadRequest& request,
                     Progress& progress, Use use) {
  const std::filesystem::path path = locate_data_file(owner, name);
  request.stamp(path);
  return in_data_file(in_quotes(name), [&] {
    Source source = open_unpacked(path, progress);
    VtkXmlFile file(source);
    return use(file, source);
  });
}

Components components_of(Node node, const VtkArray& array) {
  Components components{.count = array.components, .prefers_magnitude = true};
  components.channels.resize(array.components);
  constexpr std::string_view prefix = "ComponentName";
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view key = attribute.name();
    const auto index =
        key.starts_with(prefix) ? to_number<uint64_t>(key.substr(prefix.size())) : std::nullopt;
    if (index && *index < array.components) components.channels[*index].name = printable(attribute.value());
  }
  return components;
}

bool has_other_steps(const std::vector<VtkArray>& arrays, const VtkArray& array) {
  return std::ranges::any_of(arrays, [&](const VtkArray& other) {
    return other.name == array.name && other.time_steps != array.time_steps;
  });
}

/// The pieces of a .pvti may have masks that it does not declare, and those would turn integers into reals.
bool may_have_masks(const ArrayList& list, size_t chosen, const std::vector<Node>& pieces, bool is_parallel) {
  return (is_parallel && list.arrays[chosen].element.kind != ElementType::Kind::real) ||
         has_vtk_masks(list.arrays) ||
         std::ranges::any_of(pieces, [](Node piece) { return has_vtk_masks(list_arrays(piece, "").arrays); });
}

Volume read_image(VtkXmlFile& file, const Source& source, ReadRequest& request) {
  const Node image = dataset_of(file, "imagedata pimagedata rectilineargrid prectilineargrid");
  const bool is_parallel = is_named(image, "PImageData") || is_named(image, "PRectilinearGrid");
  VtkGrid grid = parse_grid(image);
  checked_size(grid.describe({}));
  if (lower_case(image.name()).ends_with("grid")) grid.coordinates.emplace();
  if (!is_parallel) add_coordinates(file, image, grid);
  const std::vector<Node> pieces = children_named(image, "Piece");
  if (pieces.empty()) throw BadData("its XML has no Piece element");
  const ArrayList list = is_parallel ? list_arrays(image, "P") : list_arrays(pieces[0], "");
  const bool is_asked_for = request.has("array");
  const size_t chosen = choose_vtk_array(list.arrays, request);
  Assembly assembly(grid, list.arrays[chosen]);
  Volume volume;
  const bool needs_values = !describe_vtk_only(
      grid.describe(list.arrays[chosen]), may_have_masks(list, chosen, pieces, is_parallel), request, volume);
  within("array " + in_quotes(list.arrays[chosen].name), [&] {
    if (!is_parallel && !needs_values) return;
    if (!is_parallel && pieces.size() == 1) return assembly.add(file, pieces[0], list.nodes[chosen], {});
    if (!is_parallel) return assembly.add_all(file, image, {});
    for (size_t i = 0; i < pieces.size(); ++i) {
      const std::string name(attribute_text(pieces[i], "Source"));
      if (name.empty()) continue;
      with_named_file(
          source.path(), name, request, source.progress(), [&](VtkXmlFile& part, const Source& /*source*/) {
            const Node dataset = dataset_of(part, grid.coordinates ? "rectilineargrid" : "imagedata");
            add_coordinates(part, dataset, grid);
            if (!needs_values) return;
            assembly.add_all(part, dataset,
                             {ProgressSpan().at(i, pieces.size()), ProgressSpan().at(i + 1, pieces.size())});
          });
    }
  });
  if (needs_values) assembly.finish(volume, source.progress());
  const VtkArray& array = list.arrays[chosen];
  grid.place(array, volume);
  choose_component(volume, components_of(list.nodes[chosen], array), request);
  if (!is_asked_for && has_other_steps(list.arrays, array))
    volume.warnings.emplace_back("it holds several time steps; the first is used, and --array picks another");
  return volume;
}

Volume read_collection(Node collection, const Source& source, ReadRequest& request) {
  std::map<uint64_t, std::multimap<double, std::string>> parts;
  for (const Node dataset : children_named(collection, "DataSet")) {
    parts[attribute_count(dataset, "part", 0, max_header_number)].emplace(
        attribute_numbers(dataset, "timestep", {0})[0], attribute_text(dataset, "file"));
  }
  if (parts.empty()) throw BadData("its collection lists no file");
  Alternatives alternatives;
  for (const auto& [part, steps] : parts) {
    alternatives.push_back({std::to_string(part), fmt::format("{} time step(s) from {}", steps.size(),
                                                              in_quotes(steps.begin()->second))});
  }
  std::vector<std::string> warnings;
  const size_t chosen = request.choose_or_warn("series", alternatives, 0, "parts", warnings);
  std::vector<std::string> files;
  std::vector<std::string> times;
  for (const auto& [time, name] : std::next(parts.begin(), static_cast<ptrdiff_t>(chosen))->second) {
    files.push_back(name);
    times.push_back(fmt::format("time {}", time));
  }
  const auto read_step = [files, owner = std::filesystem::absolute(source.path())](
                             size_t step, ReadRequest& options, Progress& progress) {
    return with_named_file(owner, files[step], options, progress, [&](VtkXmlFile& file, const Source& part) {
      return read_image(file, part, options);
    });
  };
  Volume volume = stack_frames(times, request, source.progress(), read_step);
  std::ranges::move(warnings, std::back_inserter(volume.warnings));
  return volume;
}

}  // namespace

bool is_vtk_xml(std::string_view head) {
  return without_lead_in(head).starts_with('<') && lower_case(head).find("<vtkfile") != std::string::npos;
}

Volume read_vtk_xml(Source& source, ReadRequest& request) {
  VtkXmlFile file(source);
  const Node dataset = dataset_of(file, "imagedata pimagedata rectilineargrid prectilineargrid collection");
  return is_named(dataset, "Collection") ? read_collection(dataset, source, request)
                                         : read_image(file, source, request);
}

}  // namespace isolens
