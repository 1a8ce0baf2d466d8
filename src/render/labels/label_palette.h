#pragma once

#include <vector>

#include "scene/labels/label_maps.h"

namespace isolens {

/// The colours of one layer of a label map, by the codes of its index.
struct LabelPalette {
  /// Each becomes a material. Its alpha is the label's own opacity.
  std::vector<Colour> swatches;
  std::vector<uint16_t> swatch_of_code;
  /// A hidden label is clear.
  std::vector<Colour> on_slices;
};

/// Whether the label map lies opaque over black, since the slices would otherwise show its numbers as greys.
bool covers_slices(const Scene& scene, const LabelMap& map);

LabelPalette label_palette(const Scene& scene, const LabelMap& map, int layer);

}  // namespace isolens
