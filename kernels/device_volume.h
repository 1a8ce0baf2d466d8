#pragma once

#include "kernels/backend.h"
#include "kernels/shared/cubes/bricks.h"
#include "kernels/strided_voxels.h"

namespace isolens::kernels {

/// Voxels where a back end can read them, with the range of values of each brick.
class DeviceVolume {
 public:
  /// The CPU back end reads `host_voxels` in place, so they must outlive this; CUDA takes a copy.
  DeviceVolume(Backend& backend, const Voxels& host_voxels);

  /// Takes over `storage`, which `voxels` points into.
  DeviceVolume(Backend& backend, const Voxels& voxels, std::unique_ptr<Buffer<std::byte>> storage);

  /// Borrows an array in the back end's memory, which must outlive this. A contiguous array is read in place,
  /// and any other is gathered within that memory. If another CUDA stream writes it, call Memory::wait_for
  /// first.
  DeviceVolume(Backend& backend, const StridedVoxels& borrowed);

  /// Borrows another array in the same way, and allocates only if that one needs more memory.
  void borrow(Backend& backend, const StridedVoxels& borrowed);

  /// Queues what must follow a change to the values of an array that is borrowed or read in place. Until then
  /// the volume must not be extracted from. A copy that CUDA took of host voxels stays as it is.
  void refresh(Backend& backend);

  /// The voxels are contiguous, and in the back end's memory.
  const Voxels& voxels() const { return voxels_; }
  BrickGrid grid() const { return BrickGrid::of(voxels_.dims); }
  BrickRange* ranges() const { return ranges_.data(); }

  /// How much of the back end's memory it has allocated.
  size_t bytes() const { return storage_->capacity() + ranges_.capacity() * sizeof(BrickRange); }

 private:
  Voxels voxels_;
  std::unique_ptr<Buffer<std::byte>> storage_;
  Buffer<BrickRange> ranges_;
  /// The borrowed array, when `storage_` holds a gathered copy of it.
  std::optional<StridedVoxels> gathered_from_;
};

}  // namespace isolens::kernels
