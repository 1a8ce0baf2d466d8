// Parts of a report that several commands print.
#pragma once

#include <span>
#include <string>

#include "cli/console.h"
#include "render/backend_choice.h"
#include "scene/scene.h"

namespace isolens::cli {

/// Gives three numbers with commas between, in the scene's `--coordinates`.
std::string position_text(const Scene& scene, const glm::dvec3& world, int digits);

/// Names the back end's hardware, and says why it is not CUDA.
std::string describe_backend(const OpenedBackend& opened);

/// These give the sizes of a pyramid's levels.
Json sizes_json(std::span<const glm::ivec3> sizes);
std::string sizes_text(std::span<const glm::ivec3> sizes);

/// Says which resolution, and which crop of it, a mesh or a table was made from. It is empty for a volume
/// that has only one, and is loaded whole.
std::string resolution_text(const Volume& volume, const kernels::CropBox& crop);

template <class Kind>
std::string resolution_text(const Scene& scene, const Kind& item) {
  return resolution_text(*scene.volume(item.source), item.crop);
}

}  // namespace isolens::cli
