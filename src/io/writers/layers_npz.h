#pragma once

#include <filesystem>

#include "base/fragment_layers.h"

namespace isolens {

/// Writes `pix_to_face`, `zbuf`, `bary` and `dists`, or for points `idx`, `zbuf` and `dists`. Throws
/// OutputError.
void write_layers_npz(const std::filesystem::path& path, const FragmentLayers& layers);

}  // namespace isolens
