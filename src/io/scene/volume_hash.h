#pragma once

#include <string>

#include "volume/volume.h"

namespace isolens {

/// Of the decoded voxels and the geometry, so that neither the file's format nor its other metadata matter.
/// docs/scenes.md defines it.
std::string volume_hash(const Volume& volume);

}  // namespace isolens
