// Voxels can stay in an array that somebody else owns, such as a NumPy array or a tensor on the GPU.
//
//   const auto volume = std::make_shared<Volume>(info, borrow_host_array(info, {.data = values}));
//   simulate(values);        // Nothing may be reading the volume meanwhile.
//   volume->mark_changed();  // Whatever was made from the old values is now made again.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernels/backend.h"
#include "volume/voxel_source.h"

namespace isolens {

/// Holds the distances in bytes between neighbours along each axis. They may be negative, zero or unaligned.
struct ArrayStrides {
  glm::i64vec3 voxel{0};
  int64_t time = 0;
  int64_t channel = 0;
  /// Unless it is empty, this holds each frame's distance from the first, in place of `time` and `channel`.
  std::vector<int64_t> frames;
};

struct BorrowedArray {
  /// This is the address of voxel (0, 0, 0) of the first frame. Values are in this machine's byte order.
  const void* data = nullptr;
  /// With none, x varies fastest and frame follows frame, without gaps.
  std::optional<ArrayStrides> strides;
  /// It is kept for as long as anything may read the array, and is let go on any thread. With none, the array
  /// must outlive the volume and whatever renders it.
  std::shared_ptr<const void> owner;
};

// Both of these take the array's dims, type, frames and channels from `info`, and throw
// std::invalid_argument if it has no voxel or cannot be read.

/// Frames that are contiguous are never copied on the host. Any other frame is gathered when it is used.
std::shared_ptr<VoxelSource> borrow_host_array(const VolumeInfo& info, BorrowedArray array);

/// The array is in the memory of `downloader`, a back end that only these functions may use. A back end of
/// the same kind extracts surfaces with no trip through the host. What needs the values on the host, such as
/// statistics, downloads a frame. Every read first waits for the work that is queued on `stream`, a
/// cudaStream_t.
std::shared_ptr<VoxelSource> borrow_device_array(const VolumeInfo& info, BorrowedArray array,
                                                 std::shared_ptr<kernels::Backend> downloader,
                                                 std::optional<void*> stream = std::nullopt);

/// Copies the frames of such an array within the same memory, and returns when that is done.
BorrowedArray copy_device_array(const VolumeInfo& info, BorrowedArray array,
                                const std::shared_ptr<kernels::Backend>& downloader,
                                std::optional<void*> stream);

}  // namespace isolens
