#include "gui/actions/camera.h"

#include "gui/jobs/shown_points.h"
#include "gui/session/next_scene.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/surface_points.h"
#include "scene/views/slice_navigation.h"

namespace isolens::gui {
namespace {

struct Angles {
  double azimuth, elevation;
};

Angles angles_of(StandardView view) {
  // A cube's diagonal rises at this many degrees.
  constexpr double along_diagonal = 35.264;
  if (view == StandardView::front) return {0, 0};
  if (view == StandardView::side) return {90, 0};
  return view == StandardView::top ? Angles{0, 90} : Angles{45, along_diagonal};
}

void centre_on(Scene& scene, const glm::dvec3& point) {
  scene.camera.pan = point - bounding_sphere(scene).centre;
  if (!scene.slices.views && scene.slices.in_3d == Axes::none) return;
  const Volume& volume = *scene.volumes[scene.slices.volume];
  scene.slices.cursor = nearest_voxel(volume, voxel_position(volume, point));
  centre_slices_on_cursor(scene);
}

}  // namespace

void look_from(Camera& camera, StandardView view, bool opposite) {
  const auto [azimuth, elevation] = angles_of(view);
  // From below, the camera keeps its azimuth, so that x still runs to the right.
  const bool turns_round = opposite && view != StandardView::top;
  camera.azimuth = turns_round ? azimuth + (azimuth > 0 ? -180 : 180) : azimuth;
  camera.elevation = opposite ? 0 - elevation : elevation;
  camera.roll = 0;
}

void reset_view(Scene& scene) {
  if (scene.volumes.empty()) return;
  scene.camera = scene_for(scene.volumes.front(), scene).camera;
  fit_slices(scene.slices);
}

void fill_view(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const Placement placement = picture_placement(workspace);
  if (!placement.whole.empty() && is_within(slice_column(scene), pointer_in_image(placement))) {
    fit_slices(scene.slices);
  } else if (needs_meshes_for_points(scene)) {
    workspace.jobs.late_edit = workspace.picture.worker().submit([scene](Pipeline& pipeline) -> SceneEdit {
      return [points = shown_points(pipeline, scene)](Scene& later) { frame_points(later, points); };
    });
  } else {
    frame_surfaces(scene);
  }
}

void recentre(Workspace& workspace, glm::ivec2 pixel) {
  const auto& shown = workspace.picture.shown();
  if (!shown || shown->scene.volumes != workspace.session.scene.volumes) return;
  workspace.jobs.late_edit =
      workspace.picture.worker().submit([scene = shown->scene, pixel](Pipeline& pipeline) -> SceneEdit {
        const std::optional<glm::dvec3> point = pipeline.pick(scene, pixel);
        if (!point) return {};
        return [centre = *point](Scene& later) { centre_on(later, centre); };
      });
}

}  // namespace isolens::gui
