#pragma once

#include <map>
#include <optional>

#include "kernels/shared/filters/blur.h"
#include "kernels/surface_options.h"

namespace isolens {

/// Knows where each value of a frame lies, so that a label costs no more than its own part of the volume.
class LabelBoxes {
 public:
  explicit LabelBoxes(const kernels::Voxels& host_voxels);

  /// Returns the box of the label's voxels, with `margin` more on each side. It may reach beyond the volume.
  kernels::CropBox around(double label, int margin) const;
  /// Returns whole bricks that hold the surface of the label's blurred mask.
  kernels::VoxelBox box_to_blur(double label) const;

 private:
  kernels::Int3 dims_;
  /// There are none when the values are too many to be labels.
  std::optional<std::map<double, kernels::CropBox>> boxes_;
};

}  // namespace isolens
