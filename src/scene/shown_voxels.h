// The voxels that an item is made from: those of its source at the scene's time, less what its lassos cut
// away and what lies far from the chosen residues.
#pragma once

#include <memory>

#include "scene/scene.h"

namespace isolens {

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const Surface& surface);
std::shared_ptr<const Volume> shown_volume(const Scene& scene, const VolumeRendering& rendering);
std::shared_ptr<const Volume> shown_volume(const Scene& scene, const LabelMap& map);
std::shared_ptr<const Volume> shown_volume(const Scene& scene, const Colouring& colouring);

}  // namespace isolens
