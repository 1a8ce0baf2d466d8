#include <cmath>

#include "gui/actions/opening.h"
#include "gui/panel.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "io/samples/samples.h"

namespace isolens::gui {
namespace {

void draw_samples(Workspace& workspace) {
  for (const SampleInfo& sample : built_in_samples()) {
    const bool is_open =
        workspace.session.has_volume() && workspace.session.scene.first_volume()->source == sample.name;
    if (menu_row(std::string(sample.title).c_str(), sample.name, is_open)) {
      open_input(workspace, std::string(sample.name));
    }
    tooltip(sample.description);
  }
}

void draw_commands(Workspace& workspace, Command::Menu menu) {
  for (const Command& command : workspace.chrome.commands.all()) {
    if (command.menu != menu) continue;
    ImGui::BeginDisabled(!command.is_available(workspace));
    if (menu_row(command.name, command.note)) command.run(workspace);
    ImGui::EndDisabled();
  }
}

void draw_toolbar(Workspace& workspace) {
  const float room = rest_of_row() - 3 * ImGui::GetStyle().ItemSpacing.x;
  const auto share = [&](float part) { return std::floor(room * part); };
  if (begin_dropdown("File", share(0.22F), "Save, export and more.")) {
    draw_commands(workspace, Command::Menu::scene);
    ImGui::Separator();
    draw_commands(workspace, Command::Menu::window);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (button("Open…", share(0.25F),
             "Open a volume or a scene (Ctrl+O). You can also drop a file on the window.")) {
    run_command(workspace, "Open…");
  }
  ImGui::SameLine();
  if (begin_dropdown("Samples", share(0.33F), "Volumes that are built in.")) {
    draw_samples(workspace);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (button("Help", rest_of_row(), "How to start the usual jobs, and the mouse and the keys (H)."))
    run_command(workspace, "Help");
}

}  // namespace

Panel toolbar_panel() { return {Place::header, "Toolbar", draw_toolbar}; }

}  // namespace isolens::gui
