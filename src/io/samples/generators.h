// Each takes the voxels along its longest side, and may throw BadData or Cancelled.
#pragma once

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

Volume make_orbital(int size, Progress& progress);
Volume make_molecule(int size, Progress& progress);
Volume make_particle(int size, Progress& progress);
Volume make_drops(int size, Progress& progress);
Volume make_head(int size, Progress& progress);
Volume make_mandelbulb(int size, Progress& progress);
Volume make_sphere(int size, Progress& progress);
Volume make_gyroid(int size, int periods, Progress& progress);
Volume make_cells(int size, int count, Progress& progress);

}  // namespace isolens
