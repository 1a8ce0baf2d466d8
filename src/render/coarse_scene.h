#pragma once

#include "scene/scene.h"

namespace isolens {

/// The frame that `surface` shows, averaged over boxes of voxels until at most `max_voxels` are left, in the
/// same place in the world. Labels are picked and not averaged. Null when the frame is small enough as it is.
std::shared_ptr<const Volume> coarse_volume(const Scene& scene, const Surface& surface, size_t max_voxels);

/// Makes one surface show `coarse`, which coarse_volume made for it. The framing stays the same.
void show_coarse(Scene& scene, size_t surface, const std::shared_ptr<const Volume>& coarse);

/// The same for a volume rendering, whose opacities are raised to make up for the larger voxels.
void show_coarse_rendering(Scene& scene, size_t rendering, const std::shared_ptr<const Volume>& coarse);

}  // namespace isolens
