// The marks in type that follow a view's camera: its axes, its scale bar and the labels that are pinned in
// it.
#pragma once

#include <vector>

#include "kernels/draw_options.h"
#include "scene/figure/graphic.h"

namespace isolens {

struct Scene;

std::vector<Graphic> view_graphics(const Scene& scene, size_t view, const kernels::PixelRect& place);

}  // namespace isolens
