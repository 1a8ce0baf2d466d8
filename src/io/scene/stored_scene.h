// Reads a scene file, or the scene in a PNG, without loading its volumes.
#pragma once

#include <filesystem>
#include <optional>

#include "io/scene/scene_record.h"
#include "scene/fields/scene_fields.h"

namespace isolens {

struct StoredSurface {
  int volume = 0;
  SceneSettings settings;
};

/// Each value is well formed, though it may not suit the volume.
struct StoredScene {
  std::filesystem::path file;
  /// Of the isolens that wrote it. Empty and zero in a file that does not say.
  std::string program;
  int renderer = 0;
  /// It has at least one volume.
  SceneRecord record;
  /// With none, the first volume's suggested surfaces are meant.
  std::vector<StoredSurface> surfaces;
  SceneSettings settings;
};

/// Nothing when `file` is neither a scene file nor a PNG that holds a scene. Throws InputError.
std::optional<StoredScene> read_stored_scene(const std::filesystem::path& file);

}  // namespace isolens
