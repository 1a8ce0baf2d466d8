#include "gui/actions/late_edits.h"

#include "gui/jobs/shown_points.h"
#include "gui/workspace.h"
#include "scene/colouring.h"

namespace isolens::gui {

void colour_to_fit(Workspace& workspace, const Colouring& colouring) {
  Scene scene = workspace.session.scene;
  scene.colouring = colouring;
  if (colouring.by == ColourBy::none || !needs_meshes_for_points(scene)) {
    fit_colouring(scene);
    workspace.session.scene.colouring = scene.colouring;
    workspace.jobs.late_edit = {};
    return;
  }
  workspace.jobs.late_edit =
      workspace.picture.worker().submit([scene](Pipeline& pipeline) mutable -> SceneEdit {
        fit_colouring(scene, shown_points(pipeline, scene, true));
        return [scene](Scene& later) {
          if (later.volumes == scene.volumes) later.colouring = scene.colouring;
        };
      });
}

void take_late_edit(Workspace& workspace) {
  if (!is_ready(workspace.jobs.late_edit)) return;
  try {
    if (const SceneEdit edit = workspace.jobs.late_edit.get()) edit(workspace.session.scene);
  } catch (const std::exception& error) {
    workspace.chrome.notices.post(Notice::Kind::error, "late edit", "Could not make that change",
                                  cause_of(error));
  }
}

}  // namespace isolens::gui
