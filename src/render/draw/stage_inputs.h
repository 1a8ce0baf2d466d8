// What each stage depends on. A stage reruns when its inputs no longer compare equal.
#pragma once

#include <glm/vec2.hpp>
#include <vector>

#include "render/draw/props.h"
#include "render/draw/style_inputs.h"
#include "scene/scene.h"

namespace isolens {

/// Beside the meshes, all that the fragments depend on. The batches hold no mesh.
struct RasterInputs {
  std::vector<kernels::Batch> batches;
  kernels::Viewport viewport;
  float softness = 0;
  /// Of the last batches.
  std::vector<Prop> props;
  Occluders occluders;
  /// How many rows beyond a band reach into it.
  int margin = 0;

  bool operator==(const RasterInputs&) const = default;
};

/// Beside the fragments, all that the pixels depend on.
struct ShadeInputs {
  std::vector<kernels::Material> materials;
  kernels::Backdrop backdrop;
  Compositor compositor = Compositor::alpha;
  int shown_layers = 1;
  bool counts_starved = false;
  Inspection inspection = Inspection::none;
  int inspected_layer = 0;
  glm::vec2 depth_range{};
  StyleInputs style;
  /// From `separate_marks`.
  std::vector<Scene> marks;

  bool operator==(const ShadeInputs&) const = default;
};

/// Throws std::invalid_argument for a setting out of range.
RasterInputs raster_inputs(const Scene& scene);
ShadeInputs shade_inputs(const Scene& scene);

/// At least one.
int rows_in_band(const kernels::Viewport& viewport, size_t max_fragments);

}  // namespace isolens
