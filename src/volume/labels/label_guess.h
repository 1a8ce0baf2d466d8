// Tells a label map from a picture by its values alone. docs/reference/labels.md gives the rules.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/surface_options.h"

namespace isolens {

/// Release 0.1 made a surface for each label up to this number, and so does the command line.
inline constexpr size_t most_label_surfaces = 256;

struct LabelGuess {
  /// These are the values above zero, ascending, if they name regions and do not measure anything.
  /// Past `most_label_surfaces`, small ones may be missing.
  std::vector<double> labels;
  /// The other reading is nearly as likely.
  bool is_close = false;
};

LabelGuess guess_labels(const kernels::Voxels& voxels);

}  // namespace isolens
