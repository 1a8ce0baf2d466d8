#pragma once

#include "base/fragment_layers.h"
#include "render/render_context.h"
#include "render/surfaces/surface_cache.h"
#include "scene/scene.h"

namespace isolens {

/// Rasterizes an isolated view's extracted surfaces into a rectangle, in bands of at most `band_fragments`,
/// and merges them.
FragmentLayers read_layers(RenderContext& context, const Scene& scene, const kernels::PixelRect& rect,
                           size_t band_fragments);

}  // namespace isolens
