#pragma once

#include <optional>
#include <vector>

#include "volume/labels/label_index.h"

namespace isolens {

/// Describes another volume's values at the centres of one label's voxels.
struct LabelIntensity {
  /// This many of the voxels lie within that volume, where it is finite. With none, the rest means nothing.
  uint64_t samples = 0;
  double mean = 0;
  /// It divides by the number of samples, as NumPy and scikit-image do.
  double deviation = 0;
  double min = 0, max = 0;
  /// These are in world coordinates. Of equal values, the first voxel's counts.
  glm::dvec3 place_of_min{0}, place_of_max{0};
  /// This many of the samples are exactly zero.
  uint64_t zeros = 0;

  /// There is none where every sample is zero.
  std::optional<double> nonzero_mean() const;
  /// Takes in the measures of further voxels.
  void add(const LabelIntensity& other);
};

/// Two grids of one size are the same grid unless both say where they lie, as with a stack and its plain
/// labels.
inline bool are_paired_by_voxel(const VolumeInfo& one, const VolumeInfo& other) {
  return one.dims == other.dims && (!one.has_geometry || !other.has_geometry);
}

/// Whether zero stands for no value, as it does around a statistical map or a stripped brain.
bool is_masked_with_zeros(const Volume& volume, int frame, const Progress& progress);

/// Returns one for each region. On another grid the values are interpolated linearly. The result is the same
/// at any thread count.
std::vector<LabelIntensity> measure_intensities(const VolumeInfo& labels, const LabelIndex& index,
                                                const Volume& values, int frame, const Progress& progress);

}  // namespace isolens
