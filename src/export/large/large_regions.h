#pragma once

#include "export/labels/region_table.h"

namespace isolens {

/// Measures the voxels and the exact meshes of a large volume's labels, within the map's crop. The map is the
/// scene's first, and has one layer.
RegionTable measure_large_labels(Pipeline& pipeline, const Scene& scene, const IntensitySource& intensity,
                                 Progress& progress);

}  // namespace isolens
