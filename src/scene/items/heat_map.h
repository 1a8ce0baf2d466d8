#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "scene/colours/colouring.h"
#include "scene/items/item.h"

namespace isolens {

/// A volume's values beyond a threshold, in colour over the slices.
struct HeatMap : Item {
  SourceId source{};
  int frame = 0;
  /// The threshold, and the value at the end of the colours. Both are zero until `fit_heat_maps` has run.
  glm::dvec2 range{0};
  ColourMap map = ColourMap::hot;
  /// With a threshold above zero, values as far below zero are shown too, in other colours.
  bool shows_negative = true;
  double strength = 1;
  bool bar = true;
  bool visible = true;

  static constexpr ItemKind kind{.list = "heat_maps"};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);

  bool operator==(const HeatMap&) const = default;
};

/// Gives a range to each heat map that has none: from the level that its volume would open with, to its peak.
void fit_heat_maps(Scene& scene);

}  // namespace isolens
