#include "gui/actions/sharing.h"

#include <imgui.h>

#include "export/command_line.h"
#include "gui/panel.h"
#include "gui/session/next_scene.h"
#include "gui/workspace.h"

namespace isolens::gui {

void save_screenshot(Workspace& workspace) {
  if (workspace.session.has_volume()) {
    workspace.jobs.screenshots.save(workspace.session.scene, workspace.picture.worker());
  } else {
    workspace.chrome.notices.post(Notice::Kind::hint, "screenshot", "There is nothing to save yet",
                                  "Open a volume first.");
  }
}

void copy_as_command(Workspace& workspace, const Scene& scene, std::string_view more_flags) {
  if (!can_be_stored(scene)) return;
  // The slices' settings lag behind a reloaded volume's own, and would be stated to no effect.
  Scene stated = scene;
  if (!scene.slices.views && scene.slices.in_3d == Axes::none) stated.slices = first_slices(scene, 0);
  const std::string line =
      render_command_line(stated, screenshot_stem(scene.volumes.front()->name) + ".png").append(more_flags);
  ImGui::SetClipboardText(line.c_str());
  workspace.chrome.notices.post(Notice::Kind::success, "command", "Copied the command", line);
}

Panel copy_command_panel() {
  const Command copy{
      .name = "Copy as command",
      .menu = Command::Menu::scene,
      .note = "Ctrl+C",
      .is_available = has_stored_volumes,
      .run = [](Workspace& workspace) { copy_as_command(workspace, workspace.session.scene); }};
  return {.place = Place::nowhere, .title = copy.name, .commands = {copy}};
}

}  // namespace isolens::gui
