// A caller's own array of voxels, in any layout.
#pragma once

#include <cstdint>

#include "kernels/backend.h"

namespace isolens::kernels {

/// A view of voxels in a back end's memory: host memory for the CPU, and device memory for CUDA.
struct StridedVoxels {
  /// Its `data` points at voxel (0, 0, 0), which a negative stride puts after the array's first byte.
  Voxels voxels;
  /// The bytes from one voxel to the next along x, y and z. They may be negative, zero or unaligned.
  Vec3<int64_t> strides;

  StridedVoxels(const Voxels& grid, Vec3<int64_t> byte_strides) : voxels(grid), strides(byte_strides) {}
  /// Views voxels that lie x fastest, with no gaps.
  static StridedVoxels contiguous(const Voxels& grid);

  /// Whether every voxel lies at an address that suits its type.
  bool is_aligned() const;
  /// Whether the voxels are aligned and lie x fastest with no gaps, so that kernels can read them in place.
  bool is_contiguous() const;
  /// Views `dims` voxels from `first` on. Throws std::invalid_argument if they are not all in this view.
  StridedVoxels box(Int3 first, Int3 dims) const;
};

/// Throws std::invalid_argument unless the view holds a voxel and the back end can read its memory.
void check_readable(const Backend& backend, const StridedVoxels& from);

/// Queues a copy of the stored values, x fastest, to an array of their type in the back end's memory.
void gather_voxels(Backend& backend, const StridedVoxels& from, void* to);

/// Copies the stored values, x fastest, to an array of their type on the host, after the work queued so far,
/// and returns when that is done. It takes at most 16 MiB of the back end's memory.
void download_voxels(Backend& backend, const StridedVoxels& from, void* to);

}  // namespace isolens::kernels
