#include "gui/actions/undo.h"
#include "gui/panel.h"
#include "gui/session/history.h"
#include "gui/widgets/icon_button.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

bool step_button(const Workspace& workspace, History::Direction direction, const char* name, Icon icon,
                 std::string_view help) {
  const bool is_possible =
      workspace.session.history.can_go(direction) && !workspace.session.is_edit_unfinished();
  ImGui::BeginDisabled(!is_possible);
  const bool is_clicked = icon_button(name, icon, help);
  ImGui::EndDisabled();
  report_value(name, is_possible ? "yes" : "no");
  return is_clicked;
}

void draw_undo_bar(Workspace& workspace) {
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, ImGui::GetStyle().FramePadding.y + px(3));
  if (step_button(workspace, History::Direction::undo, "Undo", Icon::undo, "Undo (Ctrl+Z).")) undo(workspace);
  ImGui::SameLine(0, px(4));
  if (step_button(workspace, History::Direction::redo, "Redo", Icon::redo, "Redo (Ctrl+Shift+Z or Ctrl+Y)."))
    redo(workspace);
  ImGui::PopStyleVar();
  ImGui::SameLine();
}

}  // namespace

Panel undo_panel() { return {Place::footer, "Undo", draw_undo_bar}; }

}  // namespace isolens::gui
