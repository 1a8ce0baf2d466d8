#pragma once

#include <utility>

#include "volume/voxel_source.h"

namespace isolens {

/// The volume owns these voxels. They lie frame after frame, in one block of the host's memory.
class OwnedArray final : public VoxelSource {
 public:
  OwnedArray(const VolumeInfo& info, std::shared_ptr<std::byte[]> bytes)
      : VoxelSource(info), bytes_(std::move(bytes)) {}

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    copy_box(read_frame(frame, progress).get(), box, destination);
  }
  SharedBytes read_frame(const FrameId& frame, const Progress& /*progress*/) const override {
    return {bytes_, bytes_.get() + frame_size() * static_cast<size_t>(frame.number)};
  }
  bool is_resident() const override { return true; }

  const std::shared_ptr<std::byte[]>& bytes() const { return bytes_; }

 private:
  std::shared_ptr<std::byte[]> bytes_;
};

}  // namespace isolens
