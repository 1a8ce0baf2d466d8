#pragma once

#include <map>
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
  /// The labels of a volume that follows the view are never all known, so they have no index. These have
  /// codes of their own, and the others share a few. Code 0 is clear.
  std::map<int64_t, uint32_t> listed_codes;
  bool shows_unlisted = true;

  uint32_t code_of(int64_t id) const;
};

/// Whether the label map lies opaque over black, since the slices would otherwise show its numbers as greys.
bool covers_slices(const Scene& scene, const LabelMap& map);

LabelPalette label_palette(const Scene& scene, const LabelMap& map, int layer);

}  // namespace isolens
