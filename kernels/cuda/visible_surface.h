#pragma once

#include <vector>

#include "kernels/cuda/pinned_array.h"
#include "kernels/cuda/rasterizer.h"
#include "kernels/cuda/visible_kernels.h"
#include "kernels/partial_mesh.h"

namespace isolens::kernels::cuda {

/// Queues two rounds that each choose bricks, extract them and hand them to the rasterizer. The host waits
/// for no count, and so grows the arrays afterwards if they were too small.
class VisibleSurface {
 public:
  VisibleSurface(const std::shared_ptr<Device>& device, Rasterizer& rasterizer, const CellTable* table)
      : device_(device), rasterizer_(rasterizer), table_(table) {}

  void draw(const SurfaceDraw& draw, const Viewport& viewport, const FragmentMerger& merger);
  /// Call it once the stream is idle. Returns false when anything since the previous call overflowed:
  /// a draw, or other work if `did_all_else_fit` is false.
  bool finish(bool did_all_else_fit);
  void trim();

 private:
  struct Queued {
    BrickTally* tally;
    MeshSize capacity;
  };
  /// After this many draws the host waits, so that their counters fit one small pinned block.
  static constexpr size_t max_queued = 256;

  VisibleWork plan(const SurfaceDraw& draw, const Viewport& viewport);
  void queue_round(const VisibleWork& work, const RasterWork& raster, Round round);

  std::shared_ptr<Device> device_;
  Rasterizer& rasterizer_;
  const CellTable* table_;
  PartialMesh mesh_{device_};
  MeshSize wanted_;
  Buffer<VisibleCounters> counters_{device_, 1};
  Buffer<ListedBrick> lists_{device_};
  Buffer<float> depths_{device_};
  PinnedArray<VisibleReport> reports_{nullptr, cudaFreeHost};
  std::vector<Queued> queued_;
  bool has_overflowed_ = false;
};

}  // namespace isolens::kernels::cuda
