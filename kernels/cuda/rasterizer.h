#pragma once

#include "kernels/cuda/device.h"
#include "kernels/cuda/raster_kernels.h"

namespace isolens::kernels::cuda {

/// Queues the passes that find the nearest hits of a batch, and then one that resolves them. It keeps its
/// scratch memory between calls.
class Rasterizer {
 public:
  explicit Rasterizer(const std::shared_ptr<Device>& device) : device_(device) {}

  void draw(const Screen& screen, const ArrayWriter& writer);
  void draw(const Screen& screen, const FragmentMerger& merger);
  void trim();

  // These are the steps of drawing. The hits of several calls add up until they are merged.
  RasterWork plan(const Screen& screen);
  void find_hits(const RasterWork& work);
  void merge(const RasterWork& work, const FragmentMerger& merger);

 private:
  std::shared_ptr<Device> device_;
  Buffer<HitKey> keys_{device_};
  Buffer<RasterCounters> counters_{device_, 1};
  Buffer<DeferredFaces> deferred_{device_};
  Buffer<uint32_t> large_faces_{device_};
  Buffer<uint16_t> chunk_order_{device_};
  Buffer<uint32_t> limits_{device_};
  /// Resolving leaves the keys and the counters clear, but a launch before it may fail.
  bool needs_clearing_ = true;
};

}  // namespace isolens::kernels::cuda
