#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <vector>

#include "volume/volume.h"

namespace isolens {

/// The voxels of one label. Measures are in world units.
struct LabelRegion {
  int64_t id = 0;
  /// This is what its voxels hold in the index.
  uint32_t code = 0;
  uint64_t voxels = 0;
  double volume = 0;
  glm::dvec3 centroid{0};
  /// These are the least and the greatest corner of the box around its voxels' outer faces.
  std::array<glm::dvec3, 2> bounds{};
};

/// The labels of one frame, and its voxels as small numbers that can index a table. Zero and NaN are the
/// background, which has code 0.
class LabelIndex {
 public:
  /// Throws InputError for a value that is no whole number.
  LabelIndex(const VolumeInfo& volume, const FrameVoxels& frame, const Progress& progress);

  /// They ascend by id, and by code.
  const std::vector<LabelRegion>& regions() const { return regions_; }
  /// Both return null if there is no such label.
  const LabelRegion* find(int64_t id) const;
  const LabelRegion* find_code(uint32_t code) const;

  /// They are of type u8, u16 or u32. Where the stored values will do, they are those, and not a copy.
  const kernels::Voxels& codes() const { return codes_; }
  /// Every code is less than this.
  size_t code_count() const { return regions_.empty() ? 1 : size_t{regions_.back().code} + 1; }
  /// All beyond the grid is background.
  uint32_t code_at(const glm::ivec3& voxel) const;
  /// Fills `codes` with those of one row of voxels.
  void read_row(int y, int z, std::vector<uint32_t>& codes) const;

 private:
  void renumber(const kernels::Voxels& voxels, const Progress& progress);

  std::vector<LabelRegion> regions_;
  kernels::Voxels codes_;
  SharedBytes bytes_;
};

}  // namespace isolens
