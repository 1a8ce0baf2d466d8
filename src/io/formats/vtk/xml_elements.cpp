#include "io/formats/vtk/xml_elements.h"

#include <cmath>
#include <optional>

#include "io/decode/element_types.h"
#include "io/formats/header_limits.h"

namespace isolens {

VtkExtent parse_vtk_extent(pugi::xml_node node, std::string_view name) {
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

VtkGrid parse_vtk_grid(pugi::xml_node image) {
  const auto vector = [&](std::string_view name, double usual) {
    const std::vector<double> numbers = attribute_numbers(image, name, std::vector<double>(3, usual));
    return glm::dvec3(numbers[0], numbers[1], numbers[2]);
  };
  VtkGrid grid{parse_vtk_extent(image, "WholeExtent"), vector("Origin", 0), vector("Spacing", 1)};
  const std::vector<double> rows = attribute_numbers(image, "Direction", {1, 0, 0, 0, 1, 0, 0, 0, 1});
  for (int i = 0; i < 9; ++i) grid.directions[i % 3][i / 3] = rows[i];
  return grid;
}

VtkArrayList list_vtk_arrays(pugi::xml_node parent, const std::string& prefix) {
  VtkArrayList list;
  for (const bool is_on_cells : {false, true}) {
    const pugi::xml_node data = child_named(parent, prefix + (is_on_cells ? "CellData" : "PointData"));
    const std::string_view active = attribute_text(data, "Scalars");
    for (const pugi::xml_node node : children_named(data, prefix + "DataArray")) {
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

}  // namespace isolens
