#include "kernels/device_volume.h"

#include <stdexcept>

namespace isolens::kernels {

DeviceVolume::DeviceVolume(Backend& backend, const Voxels& host_voxels)
    : voxels_(host_voxels), copy_(backend.memory()), ranges_(backend.memory()) {
  const Int3 dims = voxels_.dims;
  if (smallest(dims) < 1) throw std::invalid_argument("a volume needs at least one voxel on each side");
  if (!is_finite(voxels_.slope) || voxels_.slope == 0 || !is_finite(voxels_.intercept)) {
    throw std::invalid_argument("the slope and intercept must be finite, and the slope not zero");
  }
  if (largest(dims) > INT_MAX - 2 * brick_length || grid().count() > INT_MAX) {
    throw BackendError("the volume has more than 2^31 bricks of 32x8x8 voxels");
  }
  if (!copy_.is_on_host()) {
    const size_t bytes = size_of(voxels_.type) * dims.x * dims.y * dims.z;
    copy_.upload({static_cast<const std::byte*>(voxels_.data), bytes});
    voxels_.data = copy_.data();
  }
  ranges_.reserve(grid().count());
  backend.measure_bricks(*this);
}

}  // namespace isolens::kernels
