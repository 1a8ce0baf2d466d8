// Reads the grid and the list of arrays from the elements of VTK's XML. Failures throw BadData.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/decode/xml.h"
#include "io/formats/vtk/grid.h"

namespace isolens {

/// Each array has its DataArray element at the same index of `nodes`.
struct VtkArrayList {
  std::vector<VtkArray> arrays;
  std::vector<pugi::xml_node> nodes;
};

VtkExtent parse_vtk_extent(pugi::xml_node node, std::string_view name);
VtkGrid parse_vtk_grid(pugi::xml_node image);

/// `prefix` is "P" in a .pvti, which only declares its arrays.
VtkArrayList list_vtk_arrays(pugi::xml_node parent, const std::string& prefix);

}  // namespace isolens
