#pragma once

#include "kernels/backend.h"
#include "kernels/shared/shade/occlusion.h"

namespace isolens {

/// The ambient occlusion of a whole image, which its bands share.
class OcclusionMap {
 public:
  explicit OcclusionMap(kernels::Backend& backend) : backend_(backend) {}

  static size_t bytes_for(const kernels::OcclusionGrid& grid);

  /// Allocates. The contents last while the grid stays the same.
  void prepare(const kernels::OcclusionGrid& grid);
  /// Takes the first sample's front layer of a band of whole rows. After the last band, it finds the shadows.
  void queue_band(const kernels::Fragment* fragments, const kernels::Viewport& band);

  const kernels::OcclusionGrid& grid() const { return grid_; }
  const kernels::OcclusionCell* cells() const { return cells_.data(); }

 private:
  void queue_shadows();

  kernels::Backend& backend_;
  kernels::OcclusionGrid grid_;
  kernels::Buffer<float> depths_{backend_.memory()};
  kernels::Buffer<uint32_t> normals_{backend_.memory()};
  kernels::Buffer<kernels::OcclusionCell> cells_{backend_.memory()};
  kernels::Buffer<kernels::OcclusionCell> half_blurred_{backend_.memory()};
};

}  // namespace isolens
