#include "gui/session/slice_edits.h"

#include <utility>

#include "gui/session/scene_queries.h"
#include "scene/views/slice_layout.h"
#include "scene/views/slice_navigation.h"
#include "volume/positions.h"
#include "volume/slice_plane.h"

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

}  // namespace isolens::gui
