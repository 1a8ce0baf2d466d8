// Finds the grid of a file whose frames leave out planes and share others, as a segmentation's do.
#pragma once

#include <string>
#include <vector>

#include "io/formats/dicom/series/slice.h"

namespace isolens {

struct SparseStack {
  SliceShape shape;
  /// The grid runs from the lowest stored plane to the highest.
  uint64_t depth = 1;
  glm::dmat4 index_to_world{1};
  /// This gives the index of the plane in which each frame lies.
  std::vector<size_t> planes;
};

/// Throws BadData if the frames lie on no even grid.
SparseStack stack_sparse_frames(const DicomFile& file, std::vector<std::string>& warnings);

}  // namespace isolens
