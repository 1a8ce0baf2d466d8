#include "gui/actions/undo.h"

#include <imgui.h>

#include "gui/session/files.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

void go(Workspace& workspace, History::Direction direction) {
  History::State state = workspace.session.state();
  if (const auto closed = workspace.session.history.go(direction, state)) {
    workspace.files.loader.open({closed->source, closed->read_options});
    return;
  }
  workspace.session.scene = std::move(state.scene);
  workspace.session.fit_window = state.fit_window;
  workspace.jobs.late_edits.clear();
}

void go_if_free(Workspace& workspace, History::Direction direction) {
  if (!workspace.session.is_edit_unfinished() && !ImGui::IsAnyMouseDown()) go(workspace, direction);
}

}  // namespace

void undo(Workspace& workspace) { go_if_free(workspace, History::Direction::undo); }

void redo(Workspace& workspace) { go_if_free(workspace, History::Direction::redo); }

void resume_undo(Workspace& workspace, const VolumeLoader::Outcome& outcome) {
  if (!outcome.opened) {
    workspace.chrome.notices.post(Notice::Kind::error, "open",
                                  "Could not go back to " + workspace.session.history.awaited()->name,
                                  outcome.error);
    workspace.session.history.stop_waiting();
  } else if (const auto direction = workspace.session.history.supply(outcome.opened->scene.first_volume())) {
    go(workspace, *direction);
  }
}

void record_edits(Session& session, double now) {
  const bool is_stepping =
      ImGui::IsKeyPressed(ImGuiKey_LeftArrow) || ImGui::IsKeyPressed(ImGuiKey_RightArrow);
  session.history.follow(session.state(),
                         {.is_unfinished = session.is_edit_unfinished() || ImGui::IsAnyMouseDown() ||
                                           ImGui::GetIO().WantTextInput,
                          .is_repeated = ImGui::GetIO().MouseWheel != 0 || is_stepping,
                          .is_playing = session.is_playing,
                          .now = now});
}

}  // namespace isolens::gui
