#pragma once

#include "kernels/device_mesh.h"
#include "kernels/shared/raster/screen.h"
#include "kernels/surface_draw.h"

namespace isolens::kernels {

/// Some bricks of a surface, in any order. Each has its own copy of the vertices that it shares with others.
class PartialMesh {
 public:
  explicit PartialMesh(const std::shared_ptr<Memory>& memory) : mesh_(memory), ranks_(memory) {}

  /// Guesses the room that is needed when a few of this many bricks are seen.
  static MeshSize first_guess(size_t bricks);

  /// Makes room for at least this much, and for what `draw` keeps of each vertex. Growing discards the
  /// contents.
  void reserve(MeshSize size, const SurfaceDraw& draw);
  void trim();

  MeshSize capacity() const { return capacity_; }
  /// Gives the arrays that were reserved for `draw`.
  PartialOutput output(const SurfaceDraw& draw) const;
  /// Plans to rasterize all of the arrays, with ties going as they do in the whole mesh.
  Screen screen(const SurfaceDraw& draw, const Viewport& viewport) const;

 private:
  DeviceMesh mesh_;
  Buffer<uint64_t> ranks_;
  MeshSize capacity_;
};

}  // namespace isolens::kernels
