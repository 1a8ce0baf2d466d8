#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace isolens {

/// Returns the JSON of a scene file or of a PNG that holds a scene, and otherwise nothing. Throws BadData.
std::optional<std::string> find_scene_text(const std::filesystem::path& path);

}  // namespace isolens
