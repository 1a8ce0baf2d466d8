#pragma once

#include "volume/volume.h"

namespace isolens {

/// Reads every frame into memory that the volume then owns, and lets its source go. Throws BadData.
void load_all_frames(Volume& volume, const Progress& progress);

}  // namespace isolens
