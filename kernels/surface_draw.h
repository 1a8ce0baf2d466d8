// A surface that is drawn straight from its voxels. docs/developers/kernels.md explains how.
#pragma once

#include "kernels/device_volume.h"
#include "kernels/shared/filters/edit_vertex.h"

namespace isolens::kernels {

/// Says how much of a surface had to be extracted. Each draw adds to it.
struct BrickTally {
  uint64_t draws = 0;
  /// These are the bricks that the surface may cross, in view or not.
  uint64_t active = 0;
  /// The GPU extracts quarters of bricks, and counts four of them as one.
  uint64_t extracted = 0;
  /// This counts the faces or points of the bricks that were extracted.
  uint64_t primitives = 0;
};

struct SurfaceDraw {
  /// The volume and the tally must outlive the next `Backend::finish`, after which the tally is known.
  const DeviceVolume& volume;
  BrickTally& tally;
  SurfaceOptions options;
  /// It has no mesh. Nor can it have what goes by index (a range, radii, codes or false ids), or a blur.
  Batch batch;
  VertexEdits edits;
};

/// Does `Backend::count` for a surface that has been edited.
MeshCounts count_edited(Backend& backend, const DeviceVolume& volume, const SurfaceOptions& options,
                        const VertexEdits& edits);

/// Throws std::invalid_argument for what only a whole mesh can give.
void check_surface_draw(const SurfaceDraw& draw);

}  // namespace isolens::kernels
