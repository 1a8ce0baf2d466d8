#include "io/decode/geometry.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>

#include "base/bad_data.h"
#include "io/decode/message.h"

namespace isolens {

bool is_usable_placement(const glm::dmat4& index_to_world) {
  // This is far beyond any real length in any unit, yet areas and volumes stay finite.
  constexpr double max_length = 1e30;
  // Unit axes that span less volume than this lie in one plane, but for rounding.
  constexpr double least_determinant = 1e-6;
  glm::dmat3 directions(index_to_world);
  for (int axis = 0; axis < 3; ++axis) {
    const double spacing = glm::length(directions[axis]);
    const bool is_in_range = spacing > 1 / max_length && spacing < max_length;
    if (!is_in_range) return false;
    directions[axis] /= spacing;
  }
  return std::abs(glm::determinant(directions)) > least_determinant &&
         glm::length(index_to_world[3]) < max_length;
}

glm::dmat4 scaled_world(const glm::dmat4& index_to_world, const glm::dvec3& factors) {
  glm::dmat4 scaled = index_to_world;
  for (int column = 0; column < 4; ++column) scaled[column] *= glm::dvec4(factors, 1);
  return scaled;
}

glm::dmat4 grid_placement(glm::dvec3 spacing, std::vector<std::string>& warnings) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::isfinite(spacing[axis]) && spacing[axis] != 0) continue;
    spacing[axis] = 1;
    warnings.push_back(std::string("the header gives no spacing along ") + "xyz"[axis] +
                       ", so it is taken as 1");
  }
  return scaled_world(glm::dmat4(1), spacing);
}

void place_volume(Volume& volume, const glm::dmat4& index_to_world) {
  if (!is_usable_placement(index_to_world)) {
    throw BadData(
        "its geometry is degenerate: the axes must be finite and span a volume, and the origin finite");
  }
  // Adding zero turns each -0 into 0.
  volume.index_to_world = index_to_world + 0.0;
  volume.has_geometry = true;
}

bool is_monotonic(const std::vector<double>& coordinates) {
  const auto keeps_order = [&](auto breaks) {
    return std::ranges::adjacent_find(coordinates, breaks) == coordinates.end();
  };
  return coordinates.size() > 1 &&
         std::ranges::all_of(coordinates, [](double at) { return std::isfinite(at); }) &&
         (keeps_order(std::greater_equal()) || keeps_order(std::less_equal()));
}

void place_rectilinear(Volume& volume, const std::array<std::vector<double>, 3>& coordinates,
                       double tolerance) {
  // A float's rounding is not allowed to explain more than this share of a step.
  constexpr double most_rounding = 0.1;
  glm::dmat4 placement(1);
  GridStretch stretch;
  bool is_stretched = false;
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& along = coordinates[axis];
    if (!is_monotonic(along))
      refuse("its {} coordinates must be finite, and all rise or all fall", "xyz"[axis]);
    const double step = (along.back() - along.front()) / static_cast<double>(along.size() - 1);
    placement[axis][axis] = step;
    placement[3][axis] = along.front();
    const double rounding =
        FLT_EPSILON * std::max(std::abs(along.front()), std::abs(along.back())) / std::abs(step);
    std::vector<float>& places = stretch.places[axis];
    bool is_even = true;
    for (const double coordinate : along) {
      const double place = (coordinate - along.front()) / step;
      is_even &= std::abs(place - static_cast<double>(places.size())) <=
                 std::clamp(rounding, tolerance, most_rounding);
      // Two voxels stay apart, even where a float cannot tell their places apart.
      places.push_back(
          std::max(static_cast<float>(place), places.empty() ? 0 : std::nextafter(places.back(), HUGE_VALF)));
    }
    if (is_even) std::iota(places.begin(), places.end(), 0.0F);
    is_stretched |= !is_even;
  }
  place_volume(volume, placement);
  if (is_stretched) volume.stretch = std::make_shared<const GridStretch>(std::move(stretch));
}

}  // namespace isolens
