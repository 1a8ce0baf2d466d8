// The marks that say what colours mean. Each is made near the origin, and then moved to its place.
#pragma once

#include <vector>

#include "scene/figure/graphic.h"

namespace isolens {

struct Scene;

/// Whether a legend could list anything. A colour bar explains mapped colours, and plain voxels have no
/// entry.
bool has_use_for_legend(const Scene& scene);

/// Its rows are at most `width` long, and with no width each entry has its own. It may be empty.
Graphic legend_graphic(const Scene& scene, double width);

/// Makes a bar for each colouring and heat map that shows, so that together they fit `height`.
std::vector<Graphic> colour_bar_graphics(const Scene& scene, double height);

}  // namespace isolens
