#pragma once

#include <vector>

#include "render/voxels/inside_voxels.h"
#include "render/voxels/prepared_voxels.h"

namespace isolens {

/// Reads a frame of a large volume from bottom to top, and holds a few slices of it at a time. Where there is
/// room it reads on to the end of a chunk, so that it need not be decoded again for the next slices.
///
/// Copying a chunk into the slices costs half as much as decoding it. So if it is told what is `inside` a
/// surface, it leaves out the chunks that lie clear of that, and gives them one value that is outside.
class SliceStream {
 public:
  /// No call asks for more than `most_slices`. On the host, the slices count against the memory's limit.
  SliceStream(const Volume& volume, int frame, int most_slices, const kernels::Backend& backend,
              const std::optional<InsideVoxels>& inside);

  /// The result holds at least these slices, and lasts until the next call, whose `first` may not be lower.
  /// There is none if they are known to have nothing inside.
  std::optional<HeldSlices> slices(int first, int end);

 private:
  IndexBox box_of(int first, int end) const {
    return IndexBox::between({0, 0, first}, {volume_.dims.x, volume_.dims.y, end});
  }
  void copy_in(const IndexBox& chunk, const std::byte* voxels);
  void drop_slices_below(int first);
  void read_inside_chunks(const IndexBox& box);
  void read_neighbours_of_inside();

  const Volume& volume_;
  const Progress& progress_;
  FrameId frame_;
  size_t slice_bytes_;
  int chunk_depth_;
  size_t chunk_bytes_;
  int capacity_;
  std::shared_ptr<std::byte[]> bytes_;
  int first_ = 0;
  int end_ = 0;

  std::optional<InsideVoxels> inside_;
  /// So many slices of `bytes_` have been in use.
  int cleared_ = 0;
  /// With `inside_`, each held chunk was either copied or left out. All else in `bytes_` is outside.
  std::vector<IndexBox> copied_;
  std::vector<IndexBox> left_out_;
  /// Marching cubes may read these voxels, which reach a little beyond those that are inside.
  std::vector<IndexBox> needed_;
};

}  // namespace isolens
