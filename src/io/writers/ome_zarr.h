#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "volume/volume.h"

namespace isolens {

struct WrittenStore {
  /// The finest comes first.
  std::vector<glm::ivec3> resolutions;
  uint64_t bytes = 0;
  bool holds_labels = false;
  std::vector<std::string> warnings;
};

/// Writes all frames as an OME-Zarr 0.4 pyramid, and holds about `most_bytes` of voxels at once. The store
/// gets its name only when it is whole, and then replaces any other store of that name. Throws UsageError,
/// OutputError or Cancelled, or what a read throws.
WrittenStore write_ome_zarr(const Volume& volume, const std::filesystem::path& path, size_t most_bytes,
                            Progress& progress);

}  // namespace isolens
