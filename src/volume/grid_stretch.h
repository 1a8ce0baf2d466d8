#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <vector>

#include "kernels/shared/stretch.h"

namespace isolens {

/// Says where the voxels of a rectilinear grid lie. kernels/shared/stretch.h defines even coordinates.
struct GridStretch {
  /// Each axis has a place for each voxel, and they rise from 0 to the last voxel's index.
  std::array<std::vector<float>, 3> places;

  kernels::StretchedAxis along(int axis) const {
    return {places[axis].data(), static_cast<int>(places[axis].size())};
  }
  kernels::Stretch on_host() const { return {along(0), along(1), along(2)}; }

  glm::dvec3 place_of(const glm::dvec3& voxel) const {
    return {along(0).place_of(voxel.x), along(1).place_of(voxel.y), along(2).place_of(voxel.z)};
  }
  glm::dvec3 voxel_at(const glm::dvec3& place) const {
    return {along(0).voxel_at(place.x), along(1).voxel_at(place.y), along(2).voxel_at(place.z)};
  }

  /// The shortest and the longest step between two voxels, in even coordinates.
  std::array<double, 2> step_range(int axis) const;

  bool operator==(const GridStretch&) const = default;
};

}  // namespace isolens
