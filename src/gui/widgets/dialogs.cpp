#include "gui/widgets/dialogs.h"

#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {

void begin_card(const char* id, ImVec2 position, ImVec2 pivot, float width, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(position, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colours::card);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(16, 12));
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoNav |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
}

bool begin_dialog(const char* id, bool& is_open, ImVec2 size) {
  if (is_open && !ImGui::IsPopupOpen(id)) ImGui::OpenPopup(id);
  if (!ImGui::IsPopupOpen(id)) return false;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos(screen / 2, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(size);
  ImGui::SetNextWindowSizeConstraints({0, 0}, screen - px(24, 24));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 16));
  const bool is_visible = ImGui::BeginPopupModal(
      id, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleVar();
  if (!is_visible) return false;
  // Escape closes a dropdown in the dialog first.
  if (ImGui::IsKeyPressed(ImGuiKey_Escape) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId))
    is_open = false;
  if (!is_open) ImGui::CloseCurrentPopup();
  report_value("dialog", id);
  return true;
}

float width_of_answers() { return 2 * px(answer_width) + ImGui::GetStyle().ItemSpacing.x; }

Answer draw_answers(const char* verb, bool is_possible) {
  align_right(width_of_answers());
  Answer answer = button("Cancel", px(answer_width)) ? Answer::cancel : Answer::none;
  ImGui::SameLine();
  ImGui::BeginDisabled(!is_possible);
  if (primary_button(verb, px(answer_width))) answer = Answer::accept;
  ImGui::EndDisabled();
  return answer;
}

}  // namespace isolens::gui
