#include "gui/actions.h"
#include "gui/panel_list.h"
#include "gui/ui/widgets.h"
#include "io/samples.h"

namespace isolens::gui {
namespace {

void draw_samples(Workspace& workspace) {
  for (const SampleInfo& sample : built_in_samples()) {
    const bool is_open = workspace.has_volume() && workspace.scene.volumes.front()->source == sample.name;
    if (menu_row(std::string(sample.title).c_str(), sample.name, is_open)) {
      open_input(workspace, std::string(sample.name));
    }
    tooltip(sample.description);
  }
}

void draw(Workspace& workspace) {
  const float help_width = px(60);
  const float width = (ImGui::GetContentRegionAvail().x - help_width) / 2 - ImGui::GetStyle().ItemSpacing.x;
  if (button("Open…", width, "Open a volume (Ctrl+O). You can also drop a file on the window.")) {
    workspace.is_browsing = true;
  }
  ImGui::SameLine();
  if (begin_dropdown("Samples", width, "Volumes that are built in.")) {
    draw_samples(workspace);
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  if (button("Help", help_width, "The mouse and the keys (H).")) workspace.is_showing_help = true;
}

}  // namespace

Panel toolbar_panel() { return {Place::header, "Toolbar", draw}; }

}  // namespace isolens::gui
