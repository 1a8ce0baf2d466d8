// Keeps the view on disk, and offers the one from the last run while the window shows nothing of the user's.
#include "gui/session/last_view.h"

#include "base/os/user_folders.h"
#include "gui/actions.h"
#include "gui/panel_list.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/window/window.h"

namespace isolens::gui {
namespace {

void draw(LastView& last_view, Workspace& workspace) {
  if (const auto time = last_view.follow(workspace.scene, seconds_now())) workspace.redraws.redraw_at(*time);
  if (!last_view.has_earlier_view() || !is_welcome_view(workspace.scene) || workspace.loader.status()) return;
  const Area area = viewport_area();
  begin_card("last view", {area.corner.x + area.size.x - px(16), px(16)}, {1, 0}, px(200));
  if (button("Restore the last view", ImGui::GetContentRegionAvail().x,
             "Go back to where the last run ended.")) {
    restore_last_view(workspace);
  }
  ImGui::End();
}

}  // namespace

Panel last_view_panel() {
  return {Place::overlay, "Last view",
          [last_view = std::make_shared<LastView>(os::state_folder())](Workspace& workspace) {
            draw(*last_view, workspace);
          }};
}

}  // namespace isolens::gui
