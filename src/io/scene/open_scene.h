#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/progress.h"
#include "core/scene.h"

namespace isolens {

struct StoredScene;

struct OpenedScene {
  /// It has a volume and a surface at least.
  Scene scene;
  /// It comes from a scene file or a PNG, and is not just a volume's first view.
  bool is_stored = false;
  /// Why the picture may differ from the one that was saved.
  std::vector<std::string> notes;
};

/// Takes whatever `open_volume` does, a scene file, or a PNG that holds a scene. `options` override those of
/// a scene's first volume. Throws InputError, or Cancelled.
OpenedScene open_scene(const std::string& input, Progress& progress, const ReadOptions& options = {});

/// `volumes` stand for the stored ones, in order. Throws InputError for a value that does not suit them.
Scene build_scene(const StoredScene& stored, std::vector<std::shared_ptr<const Volume>> volumes);

}  // namespace isolens
