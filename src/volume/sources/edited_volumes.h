// Volumes that show another in part, or between its frames. Equal arguments give the same volume for as long
// as anyone holds it, and voxels are read only when they are asked for.
#pragma once

#include <vector>

#include "volume/volume.h"

namespace isolens {

/// Each frame goes `share` of the way to the frame `step` after it. One that has none after it stays as it
/// is.
std::shared_ptr<const Volume> blended_volume(const std::shared_ptr<const Volume>& volume, int step,
                                             double share);

/// Beyond `radius` from the points, the values fade to the frame's lowest, or with `fades_up` to its highest.
std::shared_ptr<const Volume> volume_near(const std::shared_ptr<const Volume>& volume,
                                          const std::vector<glm::dvec3>& points, double radius,
                                          bool fades_up);

}  // namespace isolens
