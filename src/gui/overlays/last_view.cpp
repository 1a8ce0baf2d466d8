// Keeps the view on disk. While the window shows nothing of the user's, it says so, and offers the view from
// the last run.
#include "gui/state/last_view.h"

#include <algorithm>

#include "base/os/user_folders.h"
#include "gui/actions/opening.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/window/window.h"
#include "gui/workspace.h"
#include "io/open/file_names.h"
#include "io/samples/samples.h"

namespace isolens::gui {
namespace {

void restore_last_view(Workspace& workspace) {
  open_input(workspace, earlier_view_file(os::state_folder()).string());
}

bool has_earlier_view(const Workspace& /*workspace*/) {
  return path_exists(earlier_view_file(os::state_folder()));
}

void draw_last_view_overlay(LastView& last_view, Workspace& workspace) {
  if (const auto time = last_view.follow(workspace.session.scene, seconds_now()))
    workspace.chrome.redraws.redraw_at(*time);
  if (workspace.files.loader.status() || !is_welcome_view(workspace.session.scene)) return;
  const Area area = viewport_area();
  begin_card("last view", {area.corner.x + area.size.x - px(16), px(16)}, {1, 0}, px(256),
             last_view.has_earlier_view() ? ImGuiWindowFlags_None : ImGuiWindowFlags_NoInputs);
  const auto sample = std::ranges::find(built_in_samples(), default_sample, &SampleInfo::name);
  strong_text("A sample: " + std::string(sample->title));
  paragraph("Drop your own file on this window, or press Open. Help shows how the usual jobs start.",
            colours::muted);
  if (last_view.has_earlier_view() &&
      button("Restore the last view", rest_of_row(), "Go back to where the last run ended.")) {
    restore_last_view(workspace);
  }
  ImGui::End();
}

}  // namespace

Panel last_view_panel() {
  const Command restore{.name = "Restore the last run's view",
                        .menu = Command::Menu::window,
                        .is_available = has_earlier_view,
                        .run = restore_last_view};
  return {.place = Place::overlay,
          .title = "Last view",
          .draw = [last_view = std::make_shared<LastView>(os::state_folder())](
                      Workspace& workspace) { draw_last_view_overlay(*last_view, workspace); },
          .commands = {restore}};
}

}  // namespace isolens::gui
