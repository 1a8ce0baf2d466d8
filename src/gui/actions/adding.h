// Brings a volume that has been loaded into the open scene.
#pragma once

#include <memory>

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

enum class Purpose : uint8_t { subject, colours, heat_map, slices };

struct Addition {
  std::shared_ptr<const Volume> volume;
  Purpose purpose = Purpose::subject;
  /// The scene's first volume, if that was read again with the spacing of this one.
  std::shared_ptr<const Volume> respaced_labels;
  /// The user asked to open it, and not to add it.
  bool was_opened = false;
};

/// Returns a warning, if there is one. It reads voxels.
std::string apply_addition(Scene& scene, const Addition& addition);

/// Adds it as one step to undo, and says what else has changed.
void add_to_scene(Workspace& workspace, const Addition& addition);

/// Whether it is the model that the scene's map lacks, or the map that its model lacks.
bool completes_scene(const Scene& scene, const std::shared_ptr<const Volume>& volume);

}  // namespace isolens::gui
