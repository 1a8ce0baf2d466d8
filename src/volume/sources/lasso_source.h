// A volume from which regions are cut away. The voxels of the original stay as they are.
#pragma once

#include <glm/glm.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// All that lies behind or before an outline, in world coordinates.
struct LassoShape {
  /// These lie in one plane, and the last is joined to the first.
  std::vector<glm::dvec3> outline;
  /// The region is a cone from this point. With none it is a prism, at right angles to the outline's plane.
  std::optional<glm::dvec3> eye;
  /// What lies outside the region is cut away instead.
  bool keeps_inside = false;

  /// The unit normal of the outline's plane, or nothing if the outline encloses no area.
  std::optional<glm::dvec3> normal() const;

  bool operator==(const LassoShape&) const = default;
};

/// What takes the place of the voxels that are cut away.
enum class LassoFill : uint8_t {
  /// The frame's extreme value. It sets in over two voxels, so that any level leaves a smooth cut.
  lowest,
  highest,
  /// Zero, with no transition.
  background,
};

/// Equal arguments give the same volume for as long as anyone holds it. It reads voxels only when asked to.
std::shared_ptr<const Volume> lassoed_volume(const std::shared_ptr<const Volume>& volume,
                                             const std::vector<LassoShape>& shapes, LassoFill fill);

}  // namespace isolens
