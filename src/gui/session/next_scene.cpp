#include "gui/session/next_scene.h"

#include <algorithm>
#include <glm/common.hpp>

#include "scene/first_picture.h"
#include "scene/sources.h"
#include "volume/slice_plane.h"

namespace isolens::gui {
namespace {

void keep_within_volume(Scene& scene, SourceId source) {
  const Volume& volume = *scene.volume(source);
  limit_frames(scene, source);
  const auto check_crop = [&](auto& item) {
    if (item.source == source && !leaves_a_cell(item.crop, volume.dims)) item.crop = {};
  };
  std::ranges::for_each(scene.surfaces(), check_crop);
  std::ranges::for_each(scene.renderings(), check_crop);
  std::ranges::for_each(scene.label_maps(), check_crop);
  if (scene.slices().source != source) return;
  scene.slices().cursor = glm::min(scene.slices().cursor, volume.dims - 1);
  const glm::dvec3 reach = glm::dvec3(volume.dims) / 2.0;
  for (View& view : scene.views) view.slices.pan = glm::clamp(view.slices.pan, -reach, reach);
}

void forget_places(Scene& scene, SourceId source) {
  for (View& view : scene.views) view.camera.pan = {};
  scene.clip_plane.reset();
  scene.rulers().clear();
  scene.measurements().clear();
  scene.lassos().clear();
  std::erase_if(scene.annotations(), [](const Annotation& note) { return note.point.has_value(); });
  forget_removed_items(scene);
  if (scene.colouring.by != ColourBy::volume) scene.colouring.by = ColourBy::none;
  for (Surface& surface : scene.surfaces()) {
    if (surface.source == source)
      surface.pieces = {.keep = surface.pieces.keep == Keep::largest ? Keep::largest : Keep::all};
  }
}

bool have_same_range(const Statistics& a, const Statistics& b) { return a.min == b.min && a.max == b.max; }

}  // namespace

void keep_picture_settings(Scene& scene, const Scene& earlier) {
  scene.width = earlier.width;
  scene.height = earlier.height;
  scene.samples = earlier.samples;
  scene.mode = earlier.mode;
  scene.point_radius = earlier.point_radius;
  scene.background = earlier.background;
  scene.layers = earlier.layers;
  scene.compositor = earlier.compositor;
  scene.softness = earlier.softness;
  scene.view().gizmo = earlier.view().gizmo;
  scene.view().scale_bar = earlier.view().scale_bar;
  scene.camera().orthographic = earlier.camera().orthographic;
  scene.camera().field_of_view = earlier.camera().field_of_view;
  // Before the first volume, nobody has chosen these yet.
  if (earlier.sources.empty()) return;
  scene.look = earlier.look;
  scene.light = earlier.light;
  scene.figure.text_size = earlier.figure.text_size;
  if (const SlicePanel& panel = earlier.view().slices; panel.shown) {
    scene.view().slices.shown = true;
    scene.view().slices.layout = panel.layout;
    scene.view().slices.axis = panel.axis;
    scene.view().slices.dividers = panel.dividers;
  }
  scene.view().slices.is_neurological = earlier.view().slices.is_neurological && scene.first_volume()->is_lps;
}

void replace_volume(Scene& scene, SourceId source, const std::shared_ptr<const Volume>& fresh) {
  scene.sources[scene.source_index(source)].volume = fresh;
  if (fresh->has_voxels()) keep_within_volume(scene, source);
}

void replace_volume(Scene& scene, const Volume* stale, const std::shared_ptr<const Volume>& fresh) {
  for (const SceneSource& source : scene.sources) {
    if (source.volume.get() == stale) replace_volume(scene, source.id, fresh);
  }
}

void reread_volume(Scene& scene, SourceId source, const std::shared_ptr<const Volume>& volume) {
  const std::shared_ptr<const Volume> earlier = scene.volume(source);
  const bool has_moved = volume->dims != earlier->dims || volume->index_to_world != earlier->index_to_world;
  const bool is_other_level = volume->chosen_resolution != earlier->chosen_resolution;
  if (has_moved && !is_other_level && source == scene.sources.front().id) forget_places(scene, source);
  // Levels are judged by the frames whose statistics are known, which must include the frames that are shown.
  for (const Surface& surface : scene.surfaces()) {
    if (surface.source == source) volume->statistics(std::min(surface.frame, volume->frames - 1));
  }

  const Colouring colouring = scene.colouring;
  reread_source(scene, source, volume);
  if (volume->array_name != earlier->array_name) frame_subject(scene);
  if (have_same_range(volume->statistics(), earlier->statistics())) {
    scene.colouring.range = colouring.range;
    scene.colouring.map = colouring.map;
  } else if (scene.slices().source == source) {
    scene.slices().window = first_window(*volume, 0);
  }
}

std::shared_ptr<const Volume> without_voxels(const Volume& volume) {
  return std::make_shared<Volume>(VolumeInfo{.source = volume.source,
                                             .read_options = volume.read_options,
                                             .name = volume.name,
                                             .format = volume.format});
}

}  // namespace isolens::gui
