// Programs that keep volumes in HDF5 each have their own attributes for the size and the place of the voxels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/formats/hdf5/file.h"
#include "volume/volume.h"

namespace isolens {

/// The axes are those of the stored array, fastest first.
struct Hdf5Layout {
  glm::dmat4 placement{1};
  std::string units;
  SuggestedView view;
  /// Only this many voxels along each axis are data, and the rest is padding. It is empty where all are.
  std::vector<uint64_t> used_sizes;
};

/// Knows Fiji's, Imaris's, Chimera's and EMAN's attributes, and returns nothing for a dataset that has none
/// of them.
std::optional<Hdf5Layout> find_hdf5_layout(const Hdf5File& file, const Hdf5Entry& entry,
                                           std::vector<std::string>& warnings);

/// Cuts the padding off `bytes`, and changes `array` to say so.
void cut_padding(const Hdf5Layout& layout, StoredArray& array, std::byte* bytes);

/// Each size stays with its stored axis, whichever of x, y and z that is taken for.
void place_by_layout(const Hdf5Layout& layout, const StoredArray& array, Volume& volume);

}  // namespace isolens
