#pragma once

#include <array>
#include <optional>

#include "kernels/shared/cubes/extraction.h"
#include "volume/voxel_source.h"

namespace isolens {

/// Tells which stored values a surface may enclose.
class InsideVoxels {
 public:
  /// Returns nothing if no value is known to lie outside.
  static std::optional<InsideVoxels> of(const VolumeInfo& volume, const kernels::SurfaceOptions& options);

  /// `voxels` holds `box`. Returns the least box around those that are inside, which may be empty.
  IndexBox bounds(const std::byte* voxels, const IndexBox& box) const;
  /// `voxels` holds `box`. Gives its `part` one value that lies outside.
  void clear(std::byte* voxels, const IndexBox& box, const IndexBox& part) const;

 private:
  explicit InsideVoxels(const kernels::Extraction& plan) : plan_(plan) {}

  kernels::Extraction plan_;
  std::array<std::byte, sizeof(double)> outside_{};
};

}  // namespace isolens
