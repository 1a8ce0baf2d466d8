#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace isolens {

/// Says why the scene's picture may differ from the one that another version of the renderer drew. A scene
/// keeps its pixels unless they were wrong, so for most this is empty. Zero stands for an unknown version,
/// and gives nothing.
std::vector<std::string> renderer_changes(const Scene& scene, int renderer);

/// For a volume whose hash has changed, this says if a corrected reader may be the cause.
std::optional<std::string> reader_change(const Volume& volume, int renderer);

}  // namespace isolens
