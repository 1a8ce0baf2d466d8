#include "volume/positions.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace isolens {

glm::dvec3 even_position(const VolumeInfo& volume, const glm::dvec3& voxel) {
  return volume.stretch ? volume.stretch->place_of(voxel) : voxel;
}

glm::dvec3 voxel_at_even_position(const VolumeInfo& volume, const glm::dvec3& place) {
  return volume.stretch ? volume.stretch->voxel_at(place) : place;
}

glm::dvec3 voxel_position(const VolumeInfo& volume, const glm::dvec3& world) {
  const glm::dmat4& matrix = volume.index_to_world;
  return voxel_at_even_position(volume, glm::inverse(glm::dmat3(matrix)) * (world - glm::dvec3(matrix[3])));
}

glm::dvec3 world_position(const VolumeInfo& volume, const glm::dvec3& voxel) {
  return volume.index_to_world * glm::dvec4(even_position(volume, voxel), 1);
}

glm::ivec3 nearest_voxel(const VolumeInfo& volume, const glm::dvec3& position) {
  return glm::clamp(glm::round(position), glm::dvec3(0), glm::dvec3(volume.dims - 1));
}

glm::dvec3 longest_steps(const VolumeInfo& volume) {
  glm::dvec3 steps(1);
  for (int axis = 0; axis < 3 && volume.stretch; ++axis) steps[axis] = volume.stretch->step_range(axis)[1];
  return steps;
}

double smallest_spacing(const VolumeInfo& volume) {
  double smallest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    smallest = std::min(smallest, glm::length(glm::dvec3(volume.index_to_world[axis])) *
                                      (volume.stretch ? volume.stretch->step_range(axis)[0] : 1));
  }
  return smallest;
}

glm::dvec4 plane_in_even_coordinates(const VolumeInfo& volume, const glm::dvec4& plane) {
  constexpr double farthest = 1e30;
  const glm::dvec4 moved = plane * volume.index_to_world;
  const double scale = std::max({std::abs(moved.x), std::abs(moved.y), std::abs(moved.z)});
  return {glm::dvec3(moved) / scale, std::clamp(moved.w / scale, -farthest, farthest)};
}

}  // namespace isolens
