#pragma once

#include "core/mesh.h"
#include "core/os/files.h"
#include "core/volume.h"

namespace isolens {

/// Binary, with normals, in the volume's own units.
void write_ply(os::OutputFile& file, const Mesh& mesh, const Volume& volume);

}  // namespace isolens
