#include "gui/actions/late_edits.h"

#include <algorithm>

#include "app/check_scene.h"
#include "app/fit_view.h"
#include "gui/session/playback.h"
#include "gui/workspace.h"
#include "scene/colours/fit_colouring.h"

namespace isolens::gui {
namespace {

/// `get` gives the edit, or throws what went wrong while it was worked out.
void land(Workspace& workspace, const std::function<LateEdit()>& get) {
  constexpr std::string_view topic = "late edit";
  Scene before = workspace.session.scene;
  try {
    if (const LateEdit edit = get()) edit(workspace);
    app::check_scene(workspace.session.scene);
    workspace.chrome.notices.dismiss(topic);
  } catch (const std::exception& error) {
    workspace.session.scene = std::move(before);
    workspace.chrome.notices.post(Notice::Kind::error, topic, "That could not be done", cause_of(error));
  }
  workspace.chrome.redraws.redraw_until_settled();
}

bool can_be_done_at_once(const Workspace& workspace) {
  const auto is_on_demand = [](const SceneSource& source) { return source.volume->is_on_demand(); };
  return workspace.jobs.late_edits.empty() &&
         std::ranges::none_of(workspace.session.scene.sources, is_on_demand);
}

/// The size follows the window and the frames follow playback, neither of which an edit should wait for.
Scene with_size_and_frames_of(const Scene& present, Scene scene) {
  scene.width = present.width;
  scene.height = present.height;
  copy_frames(present, scene);
  return scene;
}

}  // namespace

void ask_engine(Workspace& workspace, std::function<LateEdit(app::Engine&)> work) {
  workspace.jobs.late_edits.push_back(workspace.picture.worker().submit(std::move(work)));
}

void ask_voxels(Workspace& workspace, std::function<LateEdit()> work) {
  if (can_be_done_at_once(workspace)) return land(workspace, work);
  ask_engine(workspace, [run = std::move(work)](app::Engine& /*engine*/) { return run(); });
}

void edit_with_voxels(Workspace& workspace, const VoxelEdit& edit) {
  const bool is_at_once =
      can_be_done_at_once(workspace) && !(edit.new_volume && edit.new_volume->is_on_demand());
  const auto work = [edit, is_at_once, before = workspace.session.scene]() -> LateEdit {
    Scene after = before;
    edit.change(after);
    return [edit, is_at_once, before, after](Workspace& later) {
      Scene& present = later.session.scene;
      if (is_at_once || present == before) {
        present = after;
      } else if (present == with_size_and_frames_of(present, before)) {
        present = with_size_and_frames_of(present, after);
      } else {
        return edit_with_voxels(later, edit);
      }
      if (edit.then) edit.then(later, before);
    };
  };
  if (is_at_once) return land(workspace, work);
  ask_engine(workspace, [work](app::Engine& /*engine*/) { return work(); });
}

void colour_to_fit(Workspace& workspace, const Colouring& colouring) {
  Scene scene = workspace.session.scene;
  scene.colouring = colouring;
  const auto take_colouring = [](const Scene& fitted) -> LateEdit {
    return [colours = fitted.colouring, note = app::note_on_missing_colours(fitted)](Workspace& later) {
      if (note)
        later.chrome.notices.post(Notice::Kind::hint, "colours", "Some colours are missing",
                                  note->worded(Spelling::flag));
      if (has_source(later.session.scene, colours.source)) later.session.scene.colouring = colours;
    };
  };
  if (colouring.by != ColourBy::none && app::needs_meshes_for_points(scene)) {
    ask_engine(workspace, [=](app::Engine& engine) mutable {
      fit_colouring(scene, app::mapped_points(engine, scene));
      return take_colouring(scene);
    });
  } else {
    ask_voxels(workspace, [=]() mutable {
      fit_colouring(scene);
      return take_colouring(scene);
    });
  }
}

void take_late_edits(Workspace& workspace) {
  auto& edits = workspace.jobs.late_edits;
  while (!edits.empty() && is_ready(edits.front())) {
    std::future<LateEdit> edit = std::move(edits.front());
    edits.pop_front();
    land(workspace, [&] { return edit.get(); });
  }
}

}  // namespace isolens::gui
