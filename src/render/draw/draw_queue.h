#pragma once

#include "render/draw/built_meshes.h"
#include "render/draw/view_inputs.h"
#include "render/surfaces/surface_cache.h"

namespace isolens {

/// Queues a view's draws on the back end, each with its mesh. A fragment holds the number of its draw's
/// batch.
struct DrawQueue {
  enum class Choice : uint8_t { all, occluders };

  kernels::Backend& backend;
  SurfaceCache& surfaces;
  LabelCache& labels;
  BuiltMeshes& built;
  const Scene& scene;
  const RasterInputs& raster;
  Purpose purpose = Purpose::picture;

  /// Batch 0 clears the fragments. The parts of a mesh share its number, so with any the draws count from 1.
  uint32_t first_batch() const { return surfaces.has_parts() || labels.has_parts() ? 1 : 0; }

  /// Builds the meshes that are missing, so that queueing need not wait.
  void load_meshes() const;
  void queue(Choice choice, const kernels::Viewport& viewport, kernels::Fragment* fragments) const;

 private:
  void queue_surface(size_t surface, const RasterDraw& draw, uint32_t number,
                     const kernels::Viewport& viewport, kernels::Fragment* fragments) const;
};

}  // namespace isolens
