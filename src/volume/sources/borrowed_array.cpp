#include "volume/sources/borrowed_array.h"

#include <mutex>
#include <stdexcept>
#include <utility>

#include "kernels/strided_voxels.h"

namespace isolens {
namespace {

using kernels::StridedVoxels;

/// Many arrays may share a downloader, which serves one thread at a time.
std::mutex downloader_mutex;

/// Finds the frames of a borrowed array, wherever its memory is.
class ArrayFrames {
 public:
  ArrayFrames(const VolumeInfo& info, BorrowedArray array)
      : first_(StridedVoxels::contiguous({array.data, info.type, info.grid()})),
        frame_size_(static_cast<int64_t>(info.bytes_per_frame())),
        array_(std::move(array)) {
    if (array_.data == nullptr || smallest(info.grid()) < 1 || info.frames < 1)
      throw std::invalid_argument("a borrowed array needs an address and at least one voxel");
    if (info.channels.empty() || info.channel_stride < 1 || info.frames % info.channel_count() != 0 ||
        info.time_steps() % info.channel_stride != 0)
      throw std::invalid_argument("a borrowed array's frames are not its time steps times its channels");
    if (const auto& strides = array_.strides)
      first_.strides = {strides->voxel.x, strides->voxel.y, strides->voxel.z};
  }

  const std::byte* address(const FrameId& frame) const {
    const auto& strides = array_.strides;
    if (strides && !strides->frames.empty())
      return static_cast<const std::byte*>(array_.data) + strides->frames.at(frame.number);
    return static_cast<const std::byte*>(array_.data) +
           (strides ? frame.time * strides->time + frame.channel * strides->channel
                    : frame.number * frame_size_);
  }

  StridedVoxels view(const FrameId& frame) const {
    StridedVoxels moved = first_;
    moved.voxels.data = address(frame);
    return moved;
  }

  StridedVoxels view(const FrameId& frame, const IndexBox& box) const {
    return view(frame).box({box.first.x, box.first.y, box.first.z}, {box.dims.x, box.dims.y, box.dims.z});
  }

  const std::shared_ptr<const void>& owner() const { return array_.owner; }

 private:
  StridedVoxels first_;
  int64_t frame_size_;
  BorrowedArray array_;
};

class HostArray final : public VoxelSource {
 public:
  HostArray(const VolumeInfo& info, BorrowedArray array)
      : VoxelSource(info), frames_(info, std::move(array)) {
    for (int frame = 0; frame < info.frames && is_contiguous_; ++frame)
      is_contiguous_ = frames_.view(info.frame_id(frame)).is_contiguous();
  }

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& /*progress*/) const override {
    // A back end serves one thread at a time, so each read has its own.
    kernels::download_voxels(*kernels::make_cpu_backend(), frames_.view(frame, box), destination);
  }
  SharedBytes read_frame(const FrameId& frame, const Progress& progress) const override {
    if (!is_contiguous_) return VoxelSource::read_frame(frame, progress);
    return {frames_.owner(), frames_.address(frame)};
  }
  bool is_resident() const override { return is_contiguous_; }

 private:
  ArrayFrames frames_;
  bool is_contiguous_ = true;
};

class DeviceArray final : public VoxelSource {
 public:
  DeviceArray(const VolumeInfo& info, BorrowedArray array, std::shared_ptr<kernels::Backend> downloader,
              std::optional<void*> stream)
      : VoxelSource(info),
        frames_(info, std::move(array)),
        downloader_(std::move(downloader)),
        stream_(stream) {
    kernels::check_readable(*downloader_, frames_.view({}));
  }

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& /*progress*/) const override {
    const std::scoped_lock lock(downloader_mutex);
    if (stream_) downloader_->memory()->wait_for(*stream_);
    kernels::download_voxels(*downloader_, frames_.view(frame, box), destination);
  }
  std::optional<DeviceFrame> device_frame(const FrameId& frame) const override {
    const auto [x, y, z] = frames_.view(frame).strides;
    return DeviceFrame{frames_.address(frame), {x, y, z}, downloader_->name(), stream_};
  }

 private:
  ArrayFrames frames_;

  std::shared_ptr<kernels::Backend> downloader_;
  std::optional<void*> stream_;
};

}  // namespace

std::shared_ptr<VoxelSource> borrow_host_array(const VolumeInfo& info, BorrowedArray array) {
  return std::make_shared<HostArray>(info, std::move(array));
}

std::shared_ptr<VoxelSource> borrow_device_array(const VolumeInfo& info, BorrowedArray array,
                                                 std::shared_ptr<kernels::Backend> downloader,
                                                 std::optional<void*> stream) {
  return std::make_shared<DeviceArray>(info, std::move(array), std::move(downloader), stream);
}

BorrowedArray copy_device_array(const VolumeInfo& info, BorrowedArray array,
                                const std::shared_ptr<kernels::Backend>& downloader,
                                std::optional<void*> stream) {
  const ArrayFrames frames(info, std::move(array));
  const size_t frame_size = info.bytes_per_frame();
  const auto copy =
      std::make_shared<kernels::Buffer<std::byte>>(downloader->memory(), frame_size * info.frames);
  const std::scoped_lock lock(downloader_mutex);
  if (stream) downloader->memory()->wait_for(*stream);
  ArrayStrides strides;
  for (int frame = 0; frame < info.frames; ++frame)
    strides.frames.push_back(static_cast<int64_t>(frame * frame_size));
  downloader->run([&] {
    for (int frame = 0; frame < info.frames; ++frame)
      kernels::gather_voxels(*downloader, frames.view(info.frame_id(frame)),
                             copy->data() + strides.frames[frame]);
  });
  const auto [x, y, z] = StridedVoxels::contiguous({copy->data(), info.type, info.grid()}).strides;
  strides.voxel = {x, y, z};
  return {copy->data(), std::move(strides), copy};
}

}  // namespace isolens
