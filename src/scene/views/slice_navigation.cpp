#include "scene/views/slice_navigation.h"

#include <algorithm>
#include <glm/common.hpp>

#include "scene/fields/field_table.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

const Volume& sliced_volume(const Scene& scene) { return *scene.volume(scene.slices().source); }

glm::dvec3 middle_of(const Scene& scene) { return glm::dvec3(sliced_volume(scene).dims - 1) / 2.0; }

/// Limits the pan to what a zoom from the fitted views could have led to.
glm::dvec3 drawn_in(const Scene& scene, const glm::dvec3& pan) {
  const glm::dvec3 reach = glm::dvec3(sliced_volume(scene).dims) / 2.0 * (1 - 1 / scene.view().slices.zoom);
  // The sum leaves no minus zero for a scene file to state.
  return glm::clamp(pan, -reach, reach) + 0.0;
}

}  // namespace

void zoom_slices(Scene& scene, double zoom, const glm::dvec3& anchor) {
  const SceneField& field = scene_field("slice-zoom");
  // As many steps out as in must end at exactly 1.
  constexpr double rounding = 1e-6;
  SlicePanel& slices = scene.view().slices;
  const double earlier = slices.zoom;
  slices.zoom = zoom < field.min + rounding ? field.min : std::min(zoom, field.max);
  slices.pan += (even_position(sliced_volume(scene), anchor) - middle_of(scene) - slices.pan) *
                (1 - earlier / slices.zoom);
  slices.pan = zoom < earlier ? drawn_in(scene, slices.pan) : slice_pan(scene);
}

void pan_slices(Scene& scene, const SliceView& view, const glm::dvec2& pixels) {
  scene.view().slices.pan -= glm::dvec3(view.to_even * glm::dvec4(pixels, 0, 0));
  scene.view().slices.pan = slice_pan(scene);
}

void go_to_slice(Scene& scene, int axis, double index) {
  glm::dvec3 cursor = slice_cursor(scene);
  cursor[axis] = index;
  scene.slices().cursor = nearest_voxel(sliced_volume(scene), cursor);
  for (size_t place = 0, count = slice_views(scene).size(); place < count; ++place) {
    // Each pan moves the other views too.
    const SliceView view = slice_views(scene)[place];
    if (view.across.axis == axis || view.is_oblique) continue;
    const Volume& volume = sliced_volume(scene);
    glm::dvec3 on_line = voxel_at_even_position(volume, slice_pan(scene) + middle_of(scene));
    on_line[axis] = scene.slices().cursor[axis];
    const glm::dvec2 point = view.image_point(on_line);
    const glm::dvec2 clear = view.nearest_point(point, view.margin);
    if (clear == point) continue;
    scene.view().slices.pan[axis] +=
        even_position(volume, on_line)[axis] - even_position(volume, view.voxel_at(clear))[axis];
  }
  scene.view().slices.pan = slice_pan(scene);
}

void centre_slices_on_cursor(Scene& scene) {
  scene.view().slices.pan =
      drawn_in(scene, even_position(sliced_volume(scene), slice_cursor(scene)) - middle_of(scene));
}

}  // namespace isolens
