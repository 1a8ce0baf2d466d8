#include "gui/session/slice_edits.h"

#include <cmath>
#include <utility>
#include <vector>

#include "base/chunks.h"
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
  const glm::dvec3 place = voxel_position(volume, cursor);
  const glm::ivec3 nearest = nearest_voxel(volume, place);
  const bool is_within_map = glm::distance(place, glm::dvec3(nearest)) < 1;
  if (is_within_map && strength(volume.value_at(heat.frame, nearest)) >= heat.range.x) return;

  struct Peak {
    double strength = -HUGE_VAL;
    glm::ivec3 voxel{0};
  };
  const auto peak_of_slice = [&](size_t z, size_t /*end*/) {
    Peak peak;
    std::vector<double> values(volume.dims.x);
    for (int y = 0; y < volume.dims.y; ++y) {
      read_values(held.voxels(), (z * volume.dims.y + y) * values.size(), values);
      for (int x = 0; x < volume.dims.x; ++x) {
        if (std::isfinite(values[x]) && strength(values[x]) > peak.strength)
          peak = {strength(values[x]), {x, y, z}};
      }
    }
    return peak;
  };
  const Peak peak = std::ranges::max(map_chunks(volume.dims.z, 1, peak_of_slice), {}, &Peak::strength);
  if (peak.strength > heat.range.x) slice_through(scene, world_position(volume, peak.voxel));
}

}  // namespace isolens::gui
