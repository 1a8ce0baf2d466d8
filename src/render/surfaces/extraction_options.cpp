#include "render/surfaces/extraction_options.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <tuple>

#include "render/to_kernel.h"
#include "volume/positions.h"

namespace isolens {
namespace {

float lift_by_steps(const Volume& volume, size_t steps) {
  // One step is more than the rasterizer's rounding of depths, when a large volume is seen whole.
  constexpr float least_step = 1.0F / 32;
  constexpr float steps_across_volume = 8192;
  // More steps than this would show.
  constexpr size_t most_steps = 12;
  return static_cast<float>(std::min(steps, most_steps)) *
         std::max(least_step, static_cast<float>(largest(volume.grid())) / steps_across_volume);
}

bool has_clean_rim(const Scene& scene) { return scene.clean_cuts && scene.clip_plane && !scene.cap; }

kernels::CutPlanes cut_planes(const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volume(surface.source);
  const glm::ivec3 last_voxel = volume.dims - (scene.wraps(volume) ? 0 : 1);
  const kernels::Stretch stretch = volume.stretch ? volume.stretch->on_host() : kernels::Stretch();
  const auto corner = [&](const kernels::Int3& voxel) {
    return stretch.place_of(
        to_kernel(glm::dvec3(glm::min(glm::ivec3(voxel.x, voxel.y, voxel.z), last_voxel))));
  };
  kernels::CutPlanes cuts{corner(surface.crop.first), corner(surface.crop.last)};
  if (scene.clip_plane) cuts.clip = to_form(plane_in_even_coordinates(volume, *scene.clip_plane));
  return cuts;
}

}  // namespace

kernels::SurfaceOptions surface_options(const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volume(surface.source);
  kernels::SurfaceOptions options{.level = surface.level,
                                  .inside = surface.inside,
                                  .crop = surface.crop,
                                  .cap = scene.cap,
                                  .drop_nan = scene.drop_nan || volume.has_mask,
                                  .axes = to_kernel_matrix<double>(glm::dmat3(volume.index_to_world)),
                                  .nan_is_outside = true};
  if (scene.clip_plane) {
    glm::dvec4 plane = plane_in_even_coordinates(volume, *scene.clip_plane);
    if (has_clean_rim(scene)) plane.w += glm::dot(glm::abs(glm::dvec3(plane)), longest_steps(volume));
    options.clip = to_form(plane);
  }
  return options;
}

MeshEdits mesh_edits(const Scene& scene, const Surface& surface) {
  return {.cuts = cut_planes(scene, surface),
          .has_rim = has_clean_rim(scene),
          .filter = surface.pieces,
          .filters_before_cuts =
              scene.pieces_before_cuts && surface.pieces.hides_pieces() && is_cut(scene, surface)};
}

std::vector<float> cap_lifts(const Scene& scene) {
  std::vector<float> lifts(scene.surfaces().size());
  if (!scene.cap || !scene.clean_cuts) return lifts;
  // Labels never overlap, so they all have one depth.
  const auto nesting_of = [](const Surface& surface) {
    const double depth = surface.inside == Inside::below ? -surface.level : surface.level;
    const bool is_label = surface.inside == Inside::label;
    return std::tuple(surface.source, surface.frame, is_label, is_label ? 0 : depth);
  };
  std::map<decltype(nesting_of(Surface())), int> steps;
  for (const Surface& surface : scene.surfaces()) {
    if (surface.visible) steps[nesting_of(surface)];
  }
  int next = 0;
  for (auto& [nesting, count] : steps) count = next++;
  std::ranges::transform(scene.surfaces(), lifts.begin(), [&](const Surface& surface) {
    return lift_by_steps(*scene.volume(surface.source), steps[nesting_of(surface)]);
  });
  return lifts;
}

float label_cap_lift(const Scene& scene, const LabelMap& map, size_t earlier_layers) {
  if (!scene.cap || !scene.clean_cuts) return 0;
  return lift_by_steps(*scene.volume(map.source), scene.surfaces().size() + earlier_layers);
}

}  // namespace isolens
