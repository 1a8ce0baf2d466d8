#include "gui/actions/sharing.h"

#include <imgui.h>

#include "export/command_line.h"
#include "gui/actions/late_edits.h"
#include "gui/panel.h"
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
  constexpr std::string_view topic = "command";
  if (!workspace.session.has_volume()) return;
  if (!can_be_stored(scene)) {
    return workspace.chrome.notices.post(
        Notice::Kind::hint, topic, "No command was copied",
        "A volume of this scene is only in memory, so there is no file to name.");
  }
  if (!fits_command_line(scene)) {
    return workspace.chrome.notices.post(
        Notice::Kind::hint, topic, "No command was copied",
        "Flags cannot state all of this scene's views and items. Save the scene (Ctrl+S), and give that "
        "file to “isolens render” as its input.");
  }
  const std::string stem = screenshot_stem(scene.first_volume()->name);
  // The line leaves out whatever the volume's first scene has anyway, and making that scene reads voxels.
  ask_voxels(workspace, [stated = scene, stem, topic, flags = std::string(more_flags)]() mutable -> LateEdit {
    // The slices' settings lag behind a reloaded volume's own, and would be stated to no effect.
    if (!shows_slices(stated)) {
      slice_afresh(stated, stated.sources.front().id);
      stated.view().slices = {};
    }
    return [topic, line = render_command_line(stated, stem + ".png") + flags](Workspace& later) {
      ImGui::SetClipboardText(line.c_str());
      later.chrome.notices.post(Notice::Kind::success, topic, "Copied the command", line);
    };
  });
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
