#include "gui/session/slice_edits.h"

#include <cmath>
#include <utility>
#include <vector>

#include "gui/session/scene_queries.h"
#include "scene/views/slice_layout.h"
#include "scene/views/slice_navigation.h"
#include "volume/positions.h"
#include "volume/slice_plane.h"
#include "volume/value_survey.h"

namespace isolens::gui {

void slice_instead(Scene& scene, SourceId source) {
  if (!has_source(scene, source)) return;
  const glm::dvec3 place = world_position(*scene.volume(scene.slices().source), slice_cursor(scene));
  const Volume& volume = *scene.volume(source);
  if (std::exchange(scene.slices().source, source) != source) scene.slices().frame = 0;
  scene.slices().cursor = nearest_voxel(volume, voxel_position(volume, place));
  scene.slices().window = first_window(volume, sliced_frame(scene));
  for (View& view : scene.views) view.slices.pan = {};
  centre_slices_on_cursor(scene);
}

void slice_through(Scene& scene, const glm::dvec3& point) {
  if (!shows_slices(scene)) return;
  const Volume& volume = *scene.volume(scene.slices().source);
  scene.slices().cursor = nearest_voxel(volume, voxel_position(volume, point));
  centre_slices_on_cursor(scene);
}

void slice_through_heat(Scene& scene, const HeatMap& heat) {
  const Volume& volume = scene.volume(heat.source)->whole_or_sample();
  const FrameVoxels held = volume.load_frame(heat.frame);
  const bool has_both_signs = heat.shows_negative && heat.range.x > 0;
  const auto strength = [&](double value) { return has_both_signs ? std::abs(value) : value; };
  const glm::dvec3 cursor = world_position(*scene.volume(scene.slices().source), slice_cursor(scene));
  if (strength(volume.value_at(heat.frame, nearest_voxel(volume, voxel_position(volume, cursor)))) >=
      heat.range.x)
    return;

  double most = heat.range.x;
  std::optional<glm::ivec3> strongest;
  std::vector<double> values(volume.dims.x);
  for (int row = 0; row < volume.dims.y * volume.dims.z; ++row) {
    read_values(held.voxels(), static_cast<size_t>(row) * values.size(), values);
    for (int x = 0; x < volume.dims.x; ++x) {
      if (!std::isfinite(values[x]) || strength(values[x]) <= most) continue;
      most = strength(values[x]);
      strongest = glm::ivec3(x, row % volume.dims.y, row / volume.dims.y);
    }
  }
  if (strongest) slice_through(scene, world_position(volume, *strongest));
}

}  // namespace isolens::gui
