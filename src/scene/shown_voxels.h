// The voxels that an item is made from: those of its source, less what the scene's lassos cut away.
#pragma once

#include <memory>

#include "scene/scene.h"

namespace isolens {

std::shared_ptr<const Volume> shown_volume(const Scene& scene, const Surface& surface);
std::shared_ptr<const Volume> shown_volume(const Scene& scene, const VolumeRendering& rendering);
std::shared_ptr<const Volume> shown_volume(const Scene& scene, const LabelMap& map);

}  // namespace isolens
