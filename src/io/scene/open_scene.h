#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "scene/scene.h"

namespace isolens {

struct StoredScene;

struct OpenedScene {
  /// It has a volume and a surface at least.
  Scene scene;
  /// It comes from a scene file or a PNG, and is not just a volume's first view.
  bool is_stored = false;
  /// Why the picture may differ from the one that was saved.
  std::vector<std::string> notes;
  /// How many of the last surfaces came with added volumes.
  size_t added_surfaces = 0;
};

struct AddedVolume {
  std::string input;
  ReadOptions options;
  /// It colours the scene's surfaces, and has none of its own.
  bool gives_colours = false;
};

/// `options`, and unless they name a unit to convert to, that of the scene's first volume.
ReadOptions in_units_of(const Scene& scene, ReadOptions options);

/// Takes whatever `open_volume` does, a scene file, or a PNG that holds a scene. `options` override those of
/// a scene's first volume. Throws InputError, or Cancelled.
OpenedScene open_scene(const std::string& input, Progress& progress, const ReadOptions& options = {},
                       const std::vector<AddedVolume>& additions = {});

/// `volumes` stand for the stored ones, in order. Throws InputError for a value that does not suit them.
Scene build_scene(const StoredScene& stored, std::vector<std::shared_ptr<const Volume>> volumes);

}  // namespace isolens
