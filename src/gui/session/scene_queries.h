// Questions about a scene that several parts of the window ask. None of them reads a voxel.
#pragma once

#include <algorithm>
#include <optional>

#include "scene/scene.h"

namespace isolens::gui {

/// The place of a surface in the scene's list, which holds only until the next edit.
inline std::optional<size_t> find_surface(const Scene& scene, ItemId id) {
  const auto found = std::ranges::find(scene.surfaces(), id, &Item::id);
  if (found == scene.surfaces().end()) return std::nullopt;
  return static_cast<size_t>(found - scene.surfaces().begin());
}

/// Whether it has anything of which a mesh can be made.
inline bool has_meshes(const Scene& scene) {
  return !scene.surfaces().empty() || !scene.label_maps().empty();
}

inline bool has_source(const Scene& scene, SourceId id) {
  return std::ranges::count(scene.sources, id, &SceneSource::id) > 0;
}

inline const SceneSource& source_of(const Scene& scene, SourceId id) {
  return scene.sources[scene.source_index(id)];
}

/// Leaves out the atomic models, whose grids are empty.
inline std::vector<SceneSource> sources_with_voxels(const Scene& scene) {
  std::vector<SceneSource> sources = scene.sources;
  std::erase_if(sources, [](const SceneSource& source) { return source.volume->structure != nullptr; });
  return sources;
}

inline bool holds_volume(const Scene& scene, const std::shared_ptr<const Volume>& volume) {
  return std::ranges::count(scene.sources, volume, &SceneSource::volume) > 0;
}

/// Whether a file or a sample gives each of its volumes, so that the scene can be stored and opened again.
inline bool can_be_stored(const Scene& scene) {
  return !scene.sources.empty() && std::ranges::none_of(scene.sources, [](const SceneSource& source) {
    return source.volume->source.empty();
  });
}

}  // namespace isolens::gui
