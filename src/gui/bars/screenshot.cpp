#include "gui/actions/sharing.h"
#include "gui/panel.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

void draw_screenshot_bar(Workspace& workspace) {
  ImGui::BeginDisabled(!workspace.session.has_volume());
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding.y + px(3));
  if (primary_button("Save screenshot", rest_of_row(),
                     "Save the image as a new PNG, at exactly its width and height, in the working directory "
                     "or the folder chosen under File.")) {
    save_screenshot(workspace);
  }
  ImGui::PopStyleVar();
  ImGui::PushFont(nullptr, text_size::caption);
  text_over_item(ImGui::GetItemRectMax().x - px(12) - text_width("F12"), "F12", IM_COL32(255, 255, 255, 170));
  ImGui::PopFont();
  ImGui::EndDisabled();
}

}  // namespace

Panel screenshot_panel() { return {Place::footer, "Screenshot", draw_screenshot_bar}; }

}  // namespace isolens::gui
