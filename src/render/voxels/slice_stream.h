#pragma once

#include "render/voxels/prepared_voxels.h"

namespace isolens {

/// Reads a frame of a large volume from bottom to top, and holds a few slices of it at a time. Where there is
/// room it reads on to the end of a chunk, so that none is decoded twice.
class SliceStream {
 public:
  /// No call asks for more than `most_slices`. On the host, the slices count against the memory's limit.
  SliceStream(const Volume& volume, int frame, int most_slices,
              const std::shared_ptr<kernels::Memory>& memory);

  /// The result holds at least these slices, and lasts until the next call, whose `first` may not be lower.
  HeldSlices slices(int first, int end);

 private:
  const Volume& volume_;
  int frame_;
  size_t slice_bytes_;
  int chunk_depth_;
  int capacity_;
  std::shared_ptr<std::byte[]> bytes_;
  int first_ = 0;
  int end_ = 0;
};

}  // namespace isolens
