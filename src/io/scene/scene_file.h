// Writes scenes as JSON. docs/reference/scene-files.md describes the format.
#pragma once

#include <filesystem>
#include <string>

#include "io/scene/scene_record.h"

namespace isolens {

/// The text is for a scene file or a PNG in `folder`, from which its paths start.
std::string scene_json(const Scene& scene, const SceneRecord& record, const std::filesystem::path& folder);

/// An earlier file of that name stays whole until the new one is complete. Throws OutputError.
void write_scene_file(const std::filesystem::path& path, const Scene& scene);

}  // namespace isolens
