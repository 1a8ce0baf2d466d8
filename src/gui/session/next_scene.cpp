#include "gui/session/next_scene.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "scene/scene_volumes.h"
#include "scene/views/slice_navigation.h"

namespace isolens::gui {
namespace {

void fit_to_volume(Scene& scene, int index) {
  const Volume& volume = *scene.volumes[index];
  for (Surface& surface : scene.surfaces) {
    if (surface.volume != index) continue;
    surface.frame = std::min(surface.frame, volume.frames - 1);
    // A crop must keep two voxels along each axis, or no cell would be left.
    if (largest(surface.crop.first - volume.grid()) > -2) surface.crop = {};
  }
  if (scene.colouring.volume == index)
    scene.colouring.frame = std::min(scene.colouring.frame, volume.frames - 1);
  if (scene.slices.volume != index) return;
  scene.slices.cursor = slice_cursor(scene);
  scene.slices.pan = slice_pan(scene);
}

void forget_places(Scene& scene) {
  scene.camera.pan = {};
  scene.clip_plane.reset();
  scene.ruler.reset();
  if (scene.colouring.by != ColourBy::volume) scene.colouring.by = ColourBy::none;
  for (Surface& surface : scene.surfaces) {
    if (surface.volume == 0)
      surface.pieces = {.keep = surface.pieces.keep == Keep::largest ? Keep::largest : Keep::all};
  }
}

void forget_values(Scene& scene) {
  std::vector<Surface> surfaces = first_surfaces(*scene.volumes.front());
  std::ranges::copy_if(scene.surfaces, std::back_inserter(surfaces),
                       [](const Surface& surface) { return surface.volume != 0; });
  scene.surfaces = std::move(surfaces);
  if (scene.colouring.by == ColourBy::volume && scene.colouring.volume == 0)
    scene.colouring.by = ColourBy::none;
}

}  // namespace

Scene scene_for(std::shared_ptr<const Volume> volume, const Scene& earlier) {
  Scene scene = make_scene(std::move(volume));
  scene.width = earlier.width;
  scene.height = earlier.height;
  scene.samples = earlier.samples;
  scene.mode = earlier.mode;
  scene.point_radius = earlier.point_radius;
  scene.background = earlier.background;
  scene.layers = earlier.layers;
  scene.compositor = earlier.compositor;
  scene.softness = earlier.softness;
  scene.gizmo = earlier.gizmo;
  scene.scale_bar = earlier.scale_bar;
  scene.camera.orthographic = earlier.camera.orthographic;
  scene.camera.field_of_view = earlier.camera.field_of_view;
  // Before the first volume, nobody has chosen these yet.
  if (earlier.volumes.empty()) return scene;
  scene.look = earlier.look;
  scene.slices.views = earlier.slices.views;
  return scene;
}

void replace_volume(Scene& scene, const Volume* stale, const std::shared_ptr<const Volume>& fresh) {
  for (int index = 0; index < std::ssize(scene.volumes); ++index) {
    if (scene.volumes[index].get() != stale) continue;
    scene.volumes[index] = fresh;
    if (fresh->has_voxels()) fit_to_volume(scene, index);
  }
}

Scene scene_reread(const std::shared_ptr<const Volume>& volume, Scene scene) {
  const std::shared_ptr<const Volume> earlier = std::exchange(scene.volumes.front(), volume);
  const bool is_resized = volume->dims != earlier->dims;
  if (is_resized || volume->index_to_world != earlier->index_to_world) forget_places(scene);

  const Statistics values = volume->known_statistics();
  bool levels_suit = true;
  for (Surface& surface : scene.surfaces) {
    if (surface.volume != 0) continue;
    if (is_resized) surface.crop = {};
    levels_suit &= surface.level >= values.min && surface.level <= values.max;
  }
  if (!levels_suit) forget_values(scene);

  if (scene.slices.volume == 0) {
    const Slices first = first_slices(scene, 0);
    const Statistics earlier_values = earlier->known_statistics();
    if (is_resized) {
      scene.slices.cursor = first.cursor;
      fit_slices(scene.slices);
    }
    if (values.min != earlier_values.min || values.max != earlier_values.max)
      scene.slices.window = first.window;
  }
  fit_to_volume(scene, 0);
  return scene;
}

bool can_be_stored(const Scene& scene) {
  return !scene.volumes.empty() &&
         std::ranges::none_of(scene.volumes, [](const auto& volume) { return volume->source.empty(); });
}

std::shared_ptr<const Volume> without_voxels(const Volume& volume) {
  return std::make_shared<Volume>(VolumeInfo{.source = volume.source,
                                             .read_options = volume.read_options,
                                             .name = volume.name,
                                             .format = volume.format});
}

}  // namespace isolens::gui
