#include "render/draw/stage_inputs.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "kernels/shared/raster/screen.h"
#include "kernels/shared/shade/feather.h"
#include "mesh/molecule.h"
#include "render/draw/kernel_inputs.h"
#include "render/marks/overlays.h"

namespace isolens {
namespace {

bool can_run_out_of_layers(const Scene& scene) {
  return !is_opaque(scene) && scene.inspection == Inspection::none;
}

}  // namespace

int rows_in_band(const kernels::Viewport& viewport, size_t max_fragments) {
  const int rows = viewport.rect.height();
  return static_cast<int>(std::clamp<size_t>(max_fragments / (viewport.fragment_count() / rows), 1, rows));
}

RasterInputs raster_inputs(const Scene& scene) {
  RasterInputs inputs{
      .viewport = kernels::Viewport::whole(scene.width, scene.height, scene.samples, layer_count(scene))};
  kernels::check_viewport(inputs.viewport);
  if (std::clamp<double>(scene.softness, 0, kernels::max_softness) != scene.softness) {
    throw std::invalid_argument("the softness must be from 0 to " + std::to_string(kernels::max_softness));
  }
  if (is_opaque(scene) && scene.mode == DrawMode::surface && scene.softness == 0 &&
      scene.inspection == Inspection::none)
    inputs.viewport.layers = 1;
  // One layer more than is shown tells whether any was left out.
  if (can_run_out_of_layers(scene))
    inputs.viewport.layers = std::min(inputs.viewport.layers + 1, kernels::max_layers);
  if (scene.inspection == Inspection::none) {
    inputs.softness = static_cast<float>(scene.softness);
  } else {
    inputs.viewport.samples = 1;
  }
  const Lens lens(scene);
  for (const ScenePart& part : scene_parts(scene)) {
    inputs.batches.push_back(
        lens.batch(*scene.volumes.at(scene.surfaces[part.surface].volume), part.primitive));
  }
  inputs.props = scene_props(scene);
  for (const Prop& prop : inputs.props)
    inputs.batches.push_back(lens.batch(*prop.volume, kernels::Primitive::triangles));
  inputs.occluders = scene_occluders(scene);
  inputs.margin = static_cast<int>(std::ceil(inputs.softness)) + silhouette_width(scene);
  return inputs;
}

ShadeInputs shade_inputs(const Scene& scene) {
  ShadeInputs inputs{.backdrop = scene_backdrop(scene),
                     .compositor = scene.compositor,
                     .shown_layers = layer_count(scene),
                     .counts_starved = can_run_out_of_layers(scene),
                     .inspection = scene.inspection,
                     .inspected_layer = std::max(scene.inspected_layer, 0),
                     .depth_range = Lens(scene).depth_range(),
                     .style = style_inputs(scene),
                     .marks = separate_marks(scene)};
  for (const ScenePart& part : scene_parts(scene)) inputs.materials.push_back(part_material(scene, part));
  for (const Prop& prop : scene_props(scene))
    inputs.materials.push_back(material_of(prop.kind == Prop::Kind::element ? element_colour(prop.number)
                                                                            : Colour{0x80, 0x80, 0x80}));
  if (inputs.materials.empty()) inputs.materials.emplace_back();
  return inputs;
}

}  // namespace isolens
