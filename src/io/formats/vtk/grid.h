// VTK's legacy, XML and HDF5 formats describe their grids and arrays alike.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// These are the first and the last point along x, then y, then z.
using VtkExtent = std::array<int64_t, 6>;
/// No array that VTK writes has nearly as many components.
inline constexpr int64_t max_vtk_components = 1 << 16;

/// A file says this much of an array before its values.
struct VtkArray {
  std::string name;
  ElementType element;
  uint64_t components = 1;
  bool is_on_cells = false;
  /// It is the active scalars.
  bool is_active = false;
  /// In a file of several time steps, these are the ones that it holds for.
  std::string time_steps;
};

struct VtkGrid {
  VtkExtent extent{};
  glm::dvec3 origin{0};
  glm::dvec3 spacing{1};
  glm::dmat3 directions{1};
  /// A rectilinear grid has these in place of the three above, with a number for each point of the extent.
  std::optional<std::array<std::vector<double>, 3>> coordinates;

  size_t points_along(size_t axis) const {
    return static_cast<size_t>(std::max<int64_t>(extent[2 * axis + 1] - extent[2 * axis] + 1, 0));
  }
  /// Its axes are the components, x, y and z. They are not yet checked against the limits.
  StoredArray describe(const VtkArray& array) const;
  /// Returns an array's size in bytes. The grid must be known to be within the limits.
  size_t size_of(const VtkArray& array) const;
  /// Values on cells become samples at the cells' centres.
  void place(const VtkArray& array, Volume& volume) const;
};

inline constexpr std::string_view vtk_valid_mask = "vtkValidPointMask";
inline constexpr std::string_view vtk_ghost_type = "vtkGhostType";

/// Tells whether an array of this name describes the others, and holds no data of its own.
bool is_vtk_mask(std::string_view name);

/// Picks the active scalars, or else the first array of one component, with points before cells.
size_t choose_vtk_array(const std::vector<VtkArray>& arrays, ReadRequest& request);

/// `kind` is a kind of dataset, such as "StructuredGrid" or "UNSTRUCTURED_GRID".
[[noreturn]] void reject_vtk_dataset(std::string_view kind);

}  // namespace isolens
