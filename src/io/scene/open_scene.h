#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "scene/scene.h"
#include "volume/levels/opening_levels.h"

namespace isolens {

struct OpenedScene {
  /// It has one source at least.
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

/// Adds the unit of the scene's first volume to `options`, unless they name a unit to convert to.
ReadOptions in_units_of(const Scene& scene, ReadOptions options);

/// Takes whatever `open_volume` does, a scene file, or a PNG that holds a scene. `options` override those of
/// a scene's first volume. Throws InputError, or Cancelled.
OpenedScene open_scene(const std::string& input, Progress& progress, const ReadOptions& options = {},
                       const std::vector<AddedVolume>& additions = {},
                       Defaults defaults = Defaults::command_line);

}  // namespace isolens
