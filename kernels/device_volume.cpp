#include "kernels/device_volume.h"

#include <stdexcept>

namespace isolens::kernels {

DeviceVolume::DeviceVolume(Backend& backend, const Voxels& host_voxels)
    : DeviceVolume(backend, host_voxels, nullptr) {}

DeviceVolume::DeviceVolume(Backend& backend, const Voxels& voxels, std::unique_ptr<Buffer<std::byte>> storage)
    : voxels_(voxels), storage_(std::move(storage)), ranges_(backend.memory()) {
  const Int3 dims = voxels_.dims;
  if (smallest(dims) < 1) throw std::invalid_argument("a volume needs at least one voxel on each side");
  if (!is_finite(voxels_.slope) || voxels_.slope == 0 || !is_finite(voxels_.intercept)) {
    throw std::invalid_argument("the slope and intercept must be finite, and the slope not zero");
  }
  if (largest(dims) > INT_MAX - 2 * brick_length || grid().count() > INT_MAX) {
    throw BackendError("the volume has more than 2^31 bricks of 32x8x8 voxels");
  }
  const bool needs_copy = !storage_ && !ranges_.is_on_host();
  if (!storage_) storage_ = std::make_unique<Buffer<std::byte>>(backend.memory());
  if (needs_copy) {
    const size_t bytes = size_of(voxels_.type) * dims.x * dims.y * dims.z;
    storage_->upload({static_cast<const std::byte*>(voxels_.data), bytes});
    voxels_.data = storage_->data();
  }
  ranges_.reserve(grid().count());
  backend.measure_bricks(*this);
}

}  // namespace isolens::kernels
