#include "render/draw/view_inputs.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "base/errors.h"
#include "kernels/shared/raster/screen.h"
#include "kernels/shared/shade/feather.h"
#include "render/draw/draw_style.h"
#include "render/draw/lens.h"

namespace isolens {
namespace {

bool can_run_out_of_layers(const Scene& scene) {
  return !is_opaque(scene) && scene.inspection == Inspection::none;
}

/// Returns a draw with one fill for each of the materials that it takes.
std::vector<Draw> parts_by_material(const Draw& draw) {
  const Draw plain{.primitive = draw.primitive,
                   .fill = draw.fill,
                   .colour = draw.colour,
                   .opacity = draw.opacity,
                   .colouring = draw.colouring};
  if (draw.fill != Fill::slice && draw.slice.volume)
    return {plain, {.fill = Fill::slice, .slice = draw.slice}};
  if (!draw.palette || draw.fill != Fill::colour) return {draw};
  std::vector<Draw> parts(draw.palette->swatches.size(), plain);
  for (size_t swatch = 0; swatch < parts.size(); ++swatch) {
    parts[swatch].colour = draw.palette->swatches[swatch];
    parts[swatch].opacity *= parts[swatch].colour.alpha / 255.0;
  }
  return parts;
}

kernels::OcclusionGrid occlusion_grid(const Scene& scene, const Lens& lens) {
  // Occlusion is smooth, so a cell covers at least 2 x 2 pixels, and more in a poster.
  constexpr int least_stride = 2;
  constexpr double most_cells = 4e6;
  const int stride = std::max(
      static_cast<int>(std::ceil(std::sqrt(1.0 * scene.width * scene.height / most_cells))), least_stride);
  kernels::OcclusionGrid grid{(scene.width - 1) / stride + 1, (scene.height - 1) / stride + 1, stride,
                              lens.rays()};
  grid.rays.step *= static_cast<float>(stride);
  return grid;
}

}  // namespace

int rows_in_band(const kernels::Viewport& viewport, size_t max_fragments) {
  const int rows = viewport.rect.height();
  return static_cast<int>(std::clamp<size_t>(max_fragments / (viewport.fragment_count() / rows), 1, rows));
}

kernels::Viewport scene_viewport(const Scene& scene) {
  auto viewport = kernels::Viewport::whole(scene.width, scene.height, scene.samples, layer_count(scene));
  kernels::check_viewport(viewport);
  if (std::clamp<double>(scene.softness, 0, kernels::max_softness) != scene.softness) {
    throw std::invalid_argument("the softness must be from 0 to " + std::to_string(kernels::max_softness));
  }
  if (scene.inspection != Inspection::none) {
    viewport.samples = 1;
  } else if (can_run_out_of_layers(scene)) {
    // One layer more than is shown tells whether any was left out.
    viewport.layers = std::min(viewport.layers + 1, kernels::max_layers);
  } else if (scene.mode == DrawMode::surface && scene.softness == 0) {
    viewport.layers = 1;
  }
  return viewport;
}

ViewInputs view_inputs(const Scene& scene, const DrawList& list) {
  const bool is_inspected = scene.inspection != Inspection::none;
  RasterInputs raster{.viewport = scene_viewport(scene),
                      .softness = is_inspected ? 0 : static_cast<float>(scene.softness)};
  const Lens lens(scene);
  ShadeInputs shade{.backdrop = backdrop_of(scene.background),
                    .compositor = scene.compositor,
                    .shown_layers = layer_count(scene),
                    .counts_truncated = can_run_out_of_layers(scene),
                    .inspection = scene.inspection,
                    .inspected_layer = std::max(scene.inspected_layer, 0),
                    .depth_range = lens.depth_range(),
                    .volumes = volume_inputs(scene, list, lens),
                    .marks = marks_of(scene, list)};

  StyleBuilder style(scene, lens);
  for (const Draw& draw : list.draws) {
    const std::vector<Draw> parts = parts_by_material(draw);
    raster.draws.push_back({draw.geometry, lens.batch(draw.index_to_world, draw.primitive),
                            style.casts_occlusion(draw), static_cast<uint32_t>(parts.size()),
                            draw.fill == Fill::colour ? draw.palette : nullptr});
    raster.draws.back().batch.point_share = static_cast<float>(draw.point_share);
    for (const Draw& part : parts) {
      shade.materials.push_back(material_of(part));
      style.add(part);
    }
  }
  if (shade.materials.size() >= kernels::max_batches)
    throw UsageError(
        fmt::format("a view can show at most {} surfaces and colours of labels", kernels::max_batches - 1));
  shade.style = std::move(style).finish();

  if (std::ranges::any_of(raster.draws, &RasterDraw::casts_occlusion))
    raster.occlusion_grid = occlusion_grid(scene, lens);
  raster.margin = static_cast<int>(std::ceil(raster.softness)) + silhouette_width(scene);
  return {std::move(raster), std::move(shade)};
}

}  // namespace isolens
