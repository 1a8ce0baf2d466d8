#pragma once

#include "kernels/backend.h"
#include "kernels/shared/labels/net_nodes.h"
#include "render/labels/row_counts.h"
#include "volume/volume_info.h"

namespace isolens {

/// The smoothed surface net of a whole label map. It depends on neither the cuts nor which labels are shown.
class SmoothNet {
 public:
  /// `labels` has no cuts, and each of its codes is below `code_count`.
  SmoothNet(kernels::Backend& backend, const kernels::Extraction& labels, size_t code_count, int passes);

  int passes() const { return passes_; }
  kernels::CellNumbers nodes() const { return {cells_.data(), counts_.of_kind(0)}; }
  /// Each node lies this far from the middle of its cell.
  const kernels::Float3* offsets() const { return offsets_.data(); }

 private:
  int passes_;
  kernels::Buffer<uint32_t> cells_;
  RowCounts counts_;
  kernels::Buffer<kernels::Float3> offsets_;
};

/// Thick slices leave wide terraces, which take more passes to level.
int usual_smoothing_passes(const VolumeInfo& volume);

}  // namespace isolens
