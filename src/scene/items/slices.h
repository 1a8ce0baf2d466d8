#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "scene/axes.h"
#include "scene/items/item.h"

namespace isolens {

/// Three planes of a source's voxels, each across one axis. They can be drawn among the surfaces, and they
/// are what a view's slice panel shows.
struct Slices : Item {
  SourceId source{};
  /// The frame that they show while their source has no surface, volume rendering or label map. Otherwise
  /// they follow the first of those.
  int frame = 0;
  /// The voxel that they share.
  glm::ivec3 cursor{0};
  /// The values that are drawn black and white.
  glm::dvec2 window{0, 1};
  /// The planes that are drawn among the surfaces.
  Axes in_3d = Axes::none;

  static constexpr ItemKind kind{.list = "slice_sets", .is_built_in = true, .is_single = true};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);
  bool operator==(const Slices&) const = default;
};

/// The slices start over in the middle of that source, and stay shown as they are.
void slice_afresh(Scene& scene, SourceId source);

/// The frame that the slices show.
int sliced_frame(const Scene& scene);

}  // namespace isolens
