#include "io/formats/vtk/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/decode/text.h"

namespace isolens {

StoredArray VtkGrid::describe(const VtkArray& array) const {
  StoredArray stored{.element = array.element, .sizes = {array.components}, .spatial_axes = {1, 2, 3}};
  for (size_t axis = 0; axis < 3; ++axis) {
    const size_t points = points_along(axis);
    stored.sizes.push_back(array.is_on_cells && points > 1 ? points - 1 : points);
  }
  return stored;
}

size_t VtkGrid::size_of(const VtkArray& array) const {
  size_t size = array.element.size;
  for (const uint64_t length : describe(array).sizes) size *= length;
  return size;
}

void VtkGrid::place(const VtkArray& array, Volume& volume) const {
  if (coordinates) {
    std::array<std::vector<double>, 3> samples = *coordinates;
    for (size_t axis = 0; axis < 3; ++axis) {
      std::vector<double>& along = samples[axis];
      if (along.size() != points_along(axis))
        refuse("it has {} {} coordinates for {} points", along.size(), "xyz"[axis], points_along(axis));
      // The centres of cells may be in order when their edges are not.
      if (!array.is_on_cells || !is_monotonic(along)) continue;
      for (size_t cell = 0; cell + 1 < along.size(); ++cell)
        along[cell] = std::midpoint(along[cell], along[cell + 1]);
      along.pop_back();
    }
    // Coordinates in text have six digits, which moves even ones by up to this share of a step.
    constexpr double tolerance = 1e-4;
    return place_rectilinear(volume, samples, tolerance);
  }
  glm::dmat4 placement = glm::dmat4(directions) * grid_placement(spacing, volume.warnings);
  const glm::dvec3 first = glm::dvec3(extent[0], extent[2], extent[4]) + (array.is_on_cells ? 0.5 : 0.0);
  placement[3] = placement * glm::dvec4(first, 0) + glm::dvec4(origin, 1);
  place_volume(volume, placement);
}

bool is_vtk_mask(std::string_view name) {
  return name == vtk_valid_mask || name == vtk_ghost_type || name == "vtkGhostLevels";
}

size_t choose_vtk_array(const std::vector<VtkArray>& arrays, ReadRequest& request) {
  if (arrays.empty()) throw BadData("it has no array of numbers on its points or cells");
  Alternatives alternatives;
  for (const VtkArray& array : arrays) {
    const std::string components =
        array.components > 1 ? fmt::format("{} components of ", array.components) : "";
    const std::string steps = array.time_steps.empty() ? "" : ", time step " + printable(array.time_steps);
    alternatives.push_back({array.name, fmt::format("{}{} on {}{}", components, element_name(array.element),
                                                    array.is_on_cells ? "cells" : "points", steps)});
  }
  const auto usual = std::ranges::min_element(arrays, {}, [](const VtkArray& array) {
    // ParaView's masks come before the data that they mask.
    return std::tuple(is_vtk_mask(array.name), !array.is_active, array.components > 1, array.is_on_cells);
  });
  return request.choose("array", std::move(alternatives), static_cast<size_t>(usual - arrays.begin()));
}

void reject_vtk_dataset(std::string_view kind) {
  if (lower_case(kind).ends_with("polydata")) {
    refuse(
        "it holds a VTK {}, which is a mesh or a set of points, and not a volume; ParaView's Point Volume "
        "Interpolator makes one from values on points",
        printable(kind));
  }
  refuse(
      "it holds a VTK {}, and only image data and rectilinear grids are supported; "
      "ParaView's Resample To Image makes one",
      printable(kind));
}

}  // namespace isolens
