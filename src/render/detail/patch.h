// A patch is the part of a large volume that one slice view shows, at the level that suits its pixels.
#pragma once

#include "render/detail/block_cache.h"
#include "scene/views/slice_layout.h"

namespace isolens {

/// A level is fine enough once its voxels span no more than this many pixels, which is one on average.
inline constexpr double most_pixels_per_voxel = 1.4142135623730951;

struct PatchKey {
  VoxelRecipe recipe;
  int level = 0;
  /// These are the finest voxels that it covers.
  IndexBox finest;
  /// A finer level would have been taken, but for the limit on bytes.
  bool is_limited = false;

  /// `most_bytes` limits the blocks that it is read from.
  static PatchKey of(VoxelRecipe recipe, const SliceView& view, size_t most_bytes);

  /// It counts the voxels of its own level.
  IndexBox box() const;
  std::vector<BlockId> blocks() const;
  bool operator==(const PatchKey&) const = default;
};

/// The result has one frame.
std::shared_ptr<const Volume> read_patch(const PatchKey& key, BlockCache& blocks, const Progress& progress);

}  // namespace isolens
