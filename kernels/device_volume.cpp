#include "kernels/device_volume.h"

#include <stdexcept>

namespace isolens::kernels {
namespace {

void check_voxels(const Voxels& voxels) {
  if (smallest(voxels.dims) < 1)
    throw std::invalid_argument("a volume needs at least one voxel on each side");
  if (!is_finite(voxels.slope) || voxels.slope == 0 || !is_finite(voxels.intercept)) {
    throw std::invalid_argument("the slope and intercept must be finite, and the slope not zero");
  }
  if (largest(voxels.dims) > INT_MAX - 2 * brick_length || BrickGrid::of(voxels.dims).count() > INT_MAX) {
    throw BackendError("the volume has more than 2^31 bricks of 32x8x8 voxels");
  }
}

size_t bytes_of(const Voxels& voxels) {
  return size_of(voxels.type) * voxels.dims.x * voxels.dims.y * voxels.dims.z;
}

}  // namespace

DeviceVolume::DeviceVolume(Backend& backend, const Voxels& host_voxels)
    : DeviceVolume(backend, host_voxels, nullptr) {}

DeviceVolume::DeviceVolume(Backend& backend, const Voxels& voxels, std::unique_ptr<Buffer<std::byte>> storage)
    : voxels_(voxels), storage_(std::move(storage)), ranges_(backend.memory()) {
  check_voxels(voxels_);
  const bool needs_copy = !storage_ && !ranges_.is_on_host();
  if (!storage_) storage_ = std::make_unique<Buffer<std::byte>>(backend.memory());
  if (needs_copy) {
    storage_->upload({static_cast<const std::byte*>(voxels_.data), bytes_of(voxels_)});
    voxels_.data = storage_->data();
  }
  ranges_.reserve(grid().count());
  refresh(backend);
}

DeviceVolume::DeviceVolume(Backend& backend, const StridedVoxels& borrowed)
    : storage_(std::make_unique<Buffer<std::byte>>(backend.memory())), ranges_(backend.memory()) {
  borrow(backend, borrowed);
}

void DeviceVolume::borrow(Backend& backend, const StridedVoxels& borrowed) {
  check_voxels(borrowed.voxels);
  check_readable(backend, borrowed);
  voxels_ = borrowed.voxels;
  gathered_from_.reset();
  if (!borrowed.is_contiguous()) {
    gathered_from_ = borrowed;
    voxels_.data = storage_->reserve(bytes_of(voxels_));
  }
  ranges_.reserve(grid().count());
  refresh(backend);
}

void DeviceVolume::refresh(Backend& backend) {
  if (gathered_from_) gather_voxels(backend, *gathered_from_, storage_->data());
  backend.measure_bricks(*this);
}

}  // namespace isolens::kernels
