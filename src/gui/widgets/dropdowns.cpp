#include "gui/widgets/dropdowns.h"

#include <algorithm>
#include <utility>

#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

/// Makes the last item a dropdown.
bool begin_popup_at_item(const char* id, bool is_clicked) {
  if (is_clicked) ImGui::OpenPopup(id);
  draw_chevron(ImGui::GetStyle().FramePadding.x + px(4), true, colours::muted);
  if (!ImGui::IsPopupOpen(id)) return false;
  // A list opens upward from below this share of the window's height, where it might not fit beneath.
  constexpr float lowest_downward = 0.55F;
  const bool opens_up = ImGui::GetItemRectMax().y > ImGui::GetIO().DisplaySize.y * lowest_downward;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x,
                           opens_up ? ImGui::GetItemRectMin().y - px(4) : ImGui::GetItemRectMax().y + px(4)},
                          ImGuiCond_Always, {0, opens_up ? 1.0F : 0.0F});
  if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove)) return false;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return true;
}

}  // namespace

bool begin_dropdown(const char* label, float width, std::string_view help) {
  const float padding = ImGui::GetStyle().FramePadding.x;
  ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(0, 0.5F));
  const bool is_clicked = button(label, width > 0 ? width : text_width(label) + 2 * padding + px(16), help);
  ImGui::PopStyleVar();
  return begin_popup_at_item(label, is_clicked);
}

bool menu_row(const char* label, std::string_view note, bool is_current) {
  ImGui::PushID(label);
  const ImVec2 size(text_width(label) + px(28) + text_width(note), ImGui::GetFontSize() + px(6));
  // The spacer sets the popup's width, which the row then spans.
  const ImVec2 start = ImGui::GetCursorPos();
  ImGui::Dummy(size);
  ImGui::SetCursorPos(start);
  const bool is_clicked = ImGui::Selectable("##row", false, 0, {0, size.y});
  report_control(label);
  text_over_item(ImGui::GetItemRectMin().x + px(6), label, is_current ? colours::accent : colours::text);
  text_over_item(ImGui::GetItemRectMax().x - px(6) - text_width(note), note, colours::muted);
  ImGui::PopID();
  return is_clicked;
}

std::optional<size_t> choice_list(const char* name, std::string_view shown, size_t count,
                                  const std::function<std::string(size_t)>& text_of, size_t current,
                                  float width, std::string_view help) {
  constexpr size_t most_rows = 11;
  const ImGuiStyle& style = ImGui::GetStyle();
  const bool is_clicked = ImGui::Button((std::string("##") + name).c_str(), {width, 0});
  report_control(name);
  report_value(name, shown);
  const std::string fitted = elided(shown, width - 2 * style.FramePadding.x - px(16));
  text_over_item(ImGui::GetItemRectMin().x + style.FramePadding.x, fitted, colours::text);
  tooltip(fitted == shown ? help : shown);
  if (!begin_popup_at_item(name, is_clicked)) return std::nullopt;

  float widest = width - 2 * style.WindowPadding.x;
  for (size_t row = 0; row < std::min(count, 10 * most_rows); ++row)
    widest = std::max(widest, text_width(text_of(row)) + px(24));
  const float height = ImGui::GetFontSize() + px(2);
  const float pitch = height + style.ItemSpacing.y;
  const bool is_appearing = ImGui::IsWindowAppearing();
  ImGui::BeginChild("rows", {std::min(widest, px(640)),
                             pitch * static_cast<float>(std::min(count, most_rows)) - style.ItemSpacing.y});
  if (is_appearing) ImGui::SetScrollY(pitch * (static_cast<float>(current) - 4));
  std::optional<size_t> clicked;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(count), pitch);
  while (clipper.Step()) {
    for (auto row = static_cast<size_t>(clipper.DisplayStart); std::cmp_less(row, clipper.DisplayEnd);
         ++row) {
      ImGui::PushID(static_cast<int>(row));
      if (ImGui::Selectable("##row", false, 0, {0, height})) clicked = row;
      ImGui::PopID();
      const std::string content = text_of(row);
      report_control("choice " + content);
      text_over_item(ImGui::GetItemRectMin().x + px(10), elided(content, ImGui::GetItemRectSize().x - px(18)),
                     row == current ? colours::accent : colours::text);
    }
  }
  ImGui::EndChild();
  if (clicked) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
  return clicked;
}

}  // namespace isolens::gui
