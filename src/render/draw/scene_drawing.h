#pragma once

#include "render/draw/stage_inputs.h"
#include "render/surfaces/surface_cache.h"

namespace isolens {

/// Queues a scene's batches, with the meshes that are loaded for it.
struct SceneDrawing {
  kernels::Backend& backend;
  SurfaceCache& surfaces;
  const PropMeshes& props;
  const Scene& scene;
  const RasterInputs& raster;

  /// Batch 0 starts afresh, so slabs, which share their surface's batch, count from 1.
  uint32_t first_batch() const { return surfaces.is_streaming() ? 1 : 0; }

  void queue_all(const kernels::Viewport& viewport, kernels::Fragment* fragments) const;
  /// `chosen` are indices of `raster.batches`, rising.
  void queue(std::span<const uint32_t> chosen, const kernels::Viewport& viewport,
             kernels::Fragment* fragments) const;
};

}  // namespace isolens
