#pragma once

#include "kernels/backend.h"
#include "kernels/shared/cubes/bricks.h"

namespace isolens::kernels {

/// Voxels where a back end can read them, with the range of values of each brick.
class DeviceVolume {
 public:
  /// The CPU back end reads `host_voxels` in place, so they must outlive this; CUDA takes a copy.
  DeviceVolume(Backend& backend, const Voxels& host_voxels);

  /// Takes over `storage`, which `voxels` points into.
  DeviceVolume(Backend& backend, const Voxels& voxels, std::unique_ptr<Buffer<std::byte>> storage);

  /// In the back end's memory.
  const Voxels& voxels() const { return voxels_; }
  BrickGrid grid() const { return BrickGrid::of(voxels_.dims); }
  BrickRange* ranges() const { return ranges_.data(); }

  /// What it takes of the back end's memory.
  size_t bytes() const { return storage_->capacity() + ranges_.capacity() * sizeof(BrickRange); }

 private:
  Voxels voxels_;
  std::unique_ptr<Buffer<std::byte>> storage_;
  Buffer<BrickRange> ranges_;
};

}  // namespace isolens::kernels
