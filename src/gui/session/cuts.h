// The crop box and the clip plane, as a person edits them.
#pragma once

#include <array>
#include <vector>

#include "scene/views/framing.h"

namespace isolens::gui {

struct Session;

/// The first and the last voxel that are kept, both within the volume.
using VoxelBox = std::array<glm::ivec3, 2>;

/// What the window's cuts are shown for: what is rendered, or else the selected surface or label map.
struct CutTarget {
  SourceId source{};
  kernels::CropBox crop;
};
std::optional<CutTarget> cut_target(const Session& session);

VoxelBox crop_of(const Scene& scene, const CutTarget& target);
/// Moves the first (0) or the last (1) face along an axis, for all that is made from the source. It
/// stops at the volume's border, and a voxel short of the other face.
void move_crop_face(Scene& scene, const CutTarget& target, int axis, int side, double voxel);
void remove_crop(Scene& scene, const CutTarget& target);

/// A clip plane, seen from the side that is cut away.
struct Cut {
  /// A unit vector that points toward that side.
  glm::dvec3 outward{0, 0, 1};
  glm::dvec3 point{0};

  /// The cut's point is the one on the plane that is nearest to `place`.
  static Cut of(const glm::dvec4& plane, const glm::dvec3& place);
  glm::dvec4 plane() const;
};

/// How far the scene's volumes reach from their centre, against and along a direction.
glm::dvec2 reach_along(const Scene& scene, const glm::dvec3& direction);
/// Returns the corners, in order, of the part of the plane that is in the volume.
std::vector<glm::dvec3> cut_outline(const Cut& cut, const Volume& volume);

/// The twelve edges of a box, in world coordinates.
std::vector<std::array<glm::dvec3, 2>> box_edges(const VoxelBox& box, const Volume& volume);

/// The multiple of `direction` from `point` that comes nearest to the ray. They must not be parallel.
double nearest_along(const glm::dvec3& point, const glm::dvec3& direction, const Ray& ray);

}  // namespace isolens::gui
