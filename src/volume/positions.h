// Converts between a volume's voxel coordinates, which are whole at the centres of voxels, and the world.
#pragma once

#include "volume/volume_info.h"

namespace isolens {

/// Even coordinates are what `index_to_world` takes. They are the voxel coordinates unless the grid is
/// stretched.
glm::dvec3 even_position(const VolumeInfo& volume, const glm::dvec3& voxel);
glm::dvec3 voxel_at_even_position(const VolumeInfo& volume, const glm::dvec3& place);

glm::dvec3 voxel_position(const VolumeInfo& volume, const glm::dvec3& world);
glm::dvec3 world_position(const VolumeInfo& volume, const glm::dvec3& voxel);
glm::ivec3 nearest_voxel(const VolumeInfo& volume, const glm::dvec3& position);

/// The longest side of any cell along each axis, in even coordinates.
glm::dvec3 longest_steps(const VolumeInfo& volume);

/// The shortest side of any cell, in the world.
double smallest_spacing(const VolumeInfo& volume);

/// Takes a plane of the world. The result is scaled so that it fits floats, however the plane was typed.
glm::dvec4 plane_in_even_coordinates(const VolumeInfo& volume, const glm::dvec4& plane);

}  // namespace isolens
