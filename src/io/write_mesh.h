// The one list of mesh formats. A new format is a file in writers/ and a line in write_mesh.cpp.
#pragma once

#include <filesystem>

#include "core/mesh.h"
#include "core/volume.h"

namespace isolens {

/// Throws UsageError unless the extension names a format that `write_mesh` writes.
void check_mesh_path(const std::filesystem::path& path);

/// Writes world coordinates; `volume` gives their units and axes. Throws UsageError or OutputError, and then
/// an earlier file of that name is still whole.
void write_mesh(const std::filesystem::path& path, const Mesh& mesh, const Volume& volume);

}  // namespace isolens
