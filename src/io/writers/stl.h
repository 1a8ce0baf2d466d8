#pragma once

#include "core/mesh.h"
#include "core/os/files.h"
#include "core/volume.h"

namespace isolens {

/// Binary, in millimetres where the volume's units are known: STL has none, and that is what programs assume.
void write_stl(os::OutputFile& file, const Mesh& mesh, const Volume& volume);

}  // namespace isolens
