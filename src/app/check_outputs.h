#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "scene/scene.h"

namespace isolens::app {

/// Returns the first of the paths that leads, by whatever name or link, to a file that the scene reads.
std::optional<std::filesystem::path> find_input_among(const Scene& scene,
                                                      std::span<const std::filesystem::path> paths);

/// Throws UsageError if there is one. Each call that saves does this itself. A caller that saves several
/// files checks them all first, so that none is written if one is refused.
void check_outputs(const Scene& scene, std::span<const std::filesystem::path> paths);
inline void check_output(const Scene& scene, const std::filesystem::path& path) {
  check_outputs(scene, {&path, 1});
}

}  // namespace isolens::app
