// What VTK's legacy and XML formats share.
#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// The first and the last point along x, then y, then z.
using VtkExtent = std::array<int64_t, 6>;

/// What a file says of an array before its values.
struct VtkArray {
  std::string name;
  ElementType element;
  uint64_t components = 1;
  bool is_on_cells = false;
  /// It is the active scalars.
  bool is_active = false;
  /// Those that it holds for, in a file that has several.
  std::string time_steps;
};

struct VtkGrid {
  VtkExtent extent{};
  glm::dvec3 origin{0};
  glm::dvec3 spacing{1};
  glm::dmat3 directions{1};

  /// Its axes are the components, x, y and z. Not yet checked against the limits.
  StoredArray describe(const VtkArray& array) const;
  /// Values on cells become samples at the cells' centres.
  void place(const VtkArray& array, Volume& volume) const;
};

/// The active scalars, or else the first array of one component, with points before cells.
size_t choose_vtk_array(const std::vector<VtkArray>& arrays, ReadRequest& request);

/// For a kind of dataset such as "RectilinearGrid" or "UNSTRUCTURED_GRID".
[[noreturn]] void reject_vtk_dataset(std::string_view kind);

}  // namespace isolens
