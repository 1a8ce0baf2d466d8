#pragma once

#include <memory>

#include "kernels/buffer.h"
#include "render/voxels/device_stretch.h"
#include "volume/volume.h"

namespace isolens {

/// A frame that is sampled, and not extracted from. The CPU back end reads it in place.
class DeviceVoxels {
 public:
  /// `owner` keeps `host` alive.
  DeviceVoxels(const std::shared_ptr<kernels::Memory>& memory, const VolumeInfo& volume,
               const kernels::Voxels& host, std::shared_ptr<const void> owner)
      : voxels_(host), copy_(memory), stretch_(memory) {
    stretch_.load(volume.stretch);
    if (memory->is_host()) {
      owner_ = std::move(owner);
      return;
    }
    copy_.upload(
        {static_cast<const std::byte*>(host.data), volume.voxels_per_frame() * kernels::size_of(host.type)});
    voxels_.data = copy_.data();
  }

  const kernels::Voxels& voxels() const { return voxels_; }
  const kernels::Stretch& stretch() const { return stretch_.view(); }

 private:
  kernels::Voxels voxels_;
  std::shared_ptr<const void> owner_;
  kernels::Buffer<std::byte> copy_;
  DeviceStretch stretch_;
};

}  // namespace isolens
