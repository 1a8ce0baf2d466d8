#include "gui/actions/camera.h"

#include "app/fit_view.h"
#include "gui/actions/late_edits.h"
#include "gui/actions/maximise.h"
#include "gui/session/next_scene.h"
#include "gui/session/slice_edits.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/first_picture.h"
#include "scene/views/framing.h"
#include "scene/views/slice_navigation.h"
#include "scene/views/subject.h"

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

void centre_on(Scene& scene, size_t view, const glm::dvec3& point) {
  if (view >= scene.views.size()) return;
  scene.views[scene.views[view].link ? 0 : view].camera.pan = point - bounding_sphere(scene).centre;
  slice_through(scene, point);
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

void reset_view(Workspace& workspace) {
  if (!workspace.session.has_volume()) return;
  ask_voxels(workspace, [framed = workspace.session.scene]() mutable -> LateEdit {
    Scene unframed = make_scene(framed.first_volume());
    framed.camera() = unframed.camera();
    frame_subject(framed);
    unframed.camera() = framed.camera();
    return [first = unframed](Workspace& later) mutable {
      Scene& scene = later.session.scene;
      keep_picture_settings(first, scene);
      scene.camera() = first.camera();
      scene.view().slices.fit();
    };
  });
}

void fill_view(Workspace& workspace) {
  if (!workspace.session.has_volume()) return;
  Scene& scene = workspace.session.scene;
  if (const auto view = view_under_pointer(workspace); view && view->is_on_slices) {
    if (view->index < scene.views.size()) scene.views[view->index].slices.fit();
    return;
  }
  const auto frame = [scene](app::Engine* engine) -> LateEdit {
    return [points = app::points_in_view(engine, scene)](Workspace& later) {
      fill_with_points(later.session.scene, points);
    };
  };
  if (app::needs_meshes_for_points(scene)) {
    ask_engine(workspace, [frame](app::Engine& engine) { return frame(&engine); });
  } else {
    ask_voxels(workspace, [frame] { return frame(nullptr); });
  }
}

void recentre(Workspace& workspace, glm::ivec2 pixel) {
  const auto& shown = workspace.picture.shown();
  if (!shown || shown->scene.sources != workspace.session.scene.sources) return;
  ask_engine(workspace, [scene = shown->scene, pixel](app::Engine& engine) -> LateEdit {
    const std::optional<glm::dvec3> point = engine.pipeline().pick(scene, pixel);
    if (!point) return view_at(scene, pixel) == 0 ? toggle_maximised_camera : LateEdit();
    return [view = *view_at(scene, pixel), centre = *point](Workspace& later) {
      centre_on(later.session.scene, view, centre);
    };
  });
}

}  // namespace isolens::gui
