#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <vector>

#include "kernels/draw_options.h"
#include "kernels/shared/cubes/extraction.h"
#include "volume/grid_stretch.h"

namespace isolens {

/// Holds an extracted surface on the host. Seen from outside in world space, faces run anticlockwise.
struct Mesh {
  /// Positions are in even voxel coordinates, where a float loses nothing to a distant origin.
  std::vector<kernels::Float3> positions;
  /// Normals are unit vectors in world space.
  std::vector<kernels::Float3> normals;
  std::vector<kernels::Face> faces;
  glm::dmat4 index_to_world{1};
  /// Each vertex lies on one of these edges of the grid. The list is empty unless it was asked for.
  std::vector<kernels::EdgeId> edges;
  /// On a stretched grid, this takes the voxels of `edges` to the coordinates of the positions.
  std::shared_ptr<const GridStretch> stretch;

  glm::dvec3 world_position(size_t vertex) const {
    const kernels::Float3& position = positions[vertex];
    return glm::dvec3(index_to_world * glm::dvec4(position.x, position.y, position.z, 1));
  }
};

}  // namespace isolens
