// A large volume is never read whole for the sake of a guess. It has coarser copies, which are those that its
// file stores, or else are thinned out from the nearest of those.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// Each level halves some axes of the one before, and its voxels lie in the middle of those that they cover.
struct PyramidLevel {
  std::shared_ptr<const Volume> volume;
  /// A voxel is 2^shift of the finest long.
  glm::ivec3 shift{0};
};

/// Tests make these small.
struct PyramidSizes {
  /// Pictures read a level in cubic blocks of this side, which is a power of two.
  int block_side = 128;
  size_t most_overview_bytes = size_t{16} << 20;
};

struct Pyramid {
  PyramidSizes sizes;
  /// The first has the volume's own voxels, and the last is one block.
  std::vector<PyramidLevel> levels;
  /// This level is small enough to be held whole.
  size_t overview = 0;
  /// Guesses at the values look at this. It is the overview, unless that would be slow to read.
  std::shared_ptr<const Volume> sample;
};

/// It reads nothing.
std::shared_ptr<const Pyramid> make_pyramid(const Volume& volume, const PyramidSizes& sizes);

/// Passes each level through `change`, which keeps its grid. It does nothing unless `from` is large.
void carry_pyramid(
    const Volume& from, Volume& to,
    const std::function<std::shared_ptr<const Volume>(const std::shared_ptr<const Volume>&)>& change);

/// Returns the overview of a volume that follows the view, and any other volume itself.
std::shared_ptr<const Volume> whole_or_overview(const std::shared_ptr<const Volume>& volume);

/// Returns the finest copy of a large volume's crop that is no larger than its overview.
std::shared_ptr<const Volume> overview_of_crop(const Volume& volume, const kernels::CropBox& crop);

/// Returns the voxels of the grid that a crop keeps, which may be none.
IndexBox cropped_box(const glm::ivec3& dims, const kernels::CropBox& crop);

/// Returns the voxels of a level that cover these of the finest.
inline IndexBox in_level(const IndexBox& finest, const glm::ivec3& shift) {
  return IndexBox::between(finest.first >> shift, ((finest.end() - 1) >> shift) + 1);
}

}  // namespace isolens
