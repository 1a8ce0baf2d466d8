#pragma once

#include "kernels/backend.h"
#include "kernels/shared/bricks.h"

namespace isolens::kernels {

/// Voxels where a back end can read them, with the range of values of each brick.
class DeviceVolume {
 public:
  /// The CPU back end reads `host_voxels` in place, so they must outlive this; CUDA takes a copy.
  DeviceVolume(Backend& backend, const Voxels& host_voxels);

  /// In the back end's memory.
  const Voxels& voxels() const { return voxels_; }
  BrickGrid grid() const { return BrickGrid::of(voxels_.dims); }
  BrickRange* ranges() const { return ranges_.data(); }

 private:
  Voxels voxels_;
  Buffer<std::byte> copy_;
  Buffer<BrickRange> ranges_;
};

}  // namespace isolens::kernels
