#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace isolens {

/// The JSON of a scene file, or of a PNG that holds a scene. Nothing for anything else. Throws BadData.
std::optional<std::string> find_scene_text(const std::filesystem::path& path);

}  // namespace isolens
