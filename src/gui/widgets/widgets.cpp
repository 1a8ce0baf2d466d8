#include "gui/widgets/widgets.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "gui/widgets/ui_report.h"

namespace isolens::gui {
namespace {

constexpr float label_column = 74;

}  // namespace

void row_label(std::string_view label, std::string_view help) {
  const float start = ImGui::GetCursorPosX();
  text(label, colours::muted);
  tooltip(help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + px(label_column)));
}

void start_row(std::string_view label, std::string_view help) {
  ImGui::AlignTextToFramePadding();
  row_label(label, help);
}

float rest_of_row() { return ImGui::GetContentRegionAvail().x; }

float shared_width(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return std::floor((rest_of_row() - gaps) / static_cast<float>(count));
}

void bring_into_view(float top) {
  const float needed = std::min(top, ImGui::GetCursorPosY() - ImGui::GetWindowHeight());
  if (needed > ImGui::GetScrollY()) ImGui::SetScrollY(needed);
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(rest_of_row() - width, 0.0F));
}

bool button(const char* label, float width, std::string_view help) {
  const bool is_clicked = ImGui::Button(label, {width, 0});
  report_control(label);
  tooltip(help);
  return is_clicked;
}

bool primary_button(const char* label, float width, std::string_view help) {
  ImGui::PushStyleColor(ImGuiCol_Button, colours::accent_fill);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colours::accent_fill_hovered);
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, colours::accent_fill);
  const bool is_clicked = button(label, width, help);
  ImGui::PopStyleColor(3);
  return is_clicked;
}

void draw_chevron(float inset, bool points_down, ImU32 colour) {
  const ImVec2 centre(ImGui::GetItemRectMax().x - inset,
                      (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2);
  const std::array<ImVec2, 3> shape{px(-4, -2), px(0, 2), px(4, -2)};
  const auto corner = [&](size_t i) {
    return centre + (points_down ? shape[i] : ImVec2(shape[i].y, shape[i].x));
  };
  ImGui::GetWindowDrawList()->AddLine(corner(0), corner(1), colour, px(3) / 2);
  ImGui::GetWindowDrawList()->AddLine(corner(1), corner(2), colour, px(3) / 2);
}

bool text_link(const char* label, std::string_view name, std::string_view help) {
  ImGui::PushID(std::string(name).c_str());
  const bool is_clicked = ImGui::TextLink(label);
  ImGui::PopID();
  report_control(name);
  tooltip(help);
  return is_clicked;
}

bool checkbox(const char* label, bool& value, std::string_view help) {
  const bool is_changed = ImGui::Checkbox(label, &value);
  report_control(label);
  tooltip(help);
  return is_changed;
}

void text_field(const std::string& name, std::string& content, float width, std::string_view hint) {
  ImGui::SetNextItemWidth(width);
  ImGui::InputTextWithHint(("##" + name).c_str(), std::string(hint).c_str(), &content,
                           ImGuiInputTextFlags_AutoSelectAll);
  report_control(name + " field");
  report_value(name, content);
}

std::optional<size_t> segmented(std::span<const char* const> labels, size_t current, std::string_view help,
                                float width) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 size(width > 0 ? width : std::max(rest_of_row(), px(40)), ImGui::GetFrameHeight());
  const float rounding = ImGui::GetStyle().FrameRounding;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(start, start + size, colours::well, rounding);
  const auto edge = [&](size_t i) {
    return std::round(size.x * static_cast<float>(i) / static_cast<float>(labels.size()));
  };

  std::optional<size_t> clicked;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 0);
    if (ImGui::InvisibleButton(labels[i], {edge(i + 1) - edge(i), size.y})) clicked = i;
    report_control(labels[i]);
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    if (i == current)
      canvas.AddRectFilled(low + px(2, 2), high - px(2, 2), colours::control_hovered, rounding - px(1));
    text_over_item((low.x + high.x - text_width(labels[i])) / 2, labels[i],
                   i == current || ImGui::IsItemHovered() ? colours::text : colours::muted);
    tooltip(help);
  }
  return clicked;
}

bool section_header(const char* title, bool open_at_first) {
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const ImGuiID id = ImGui::GetID(title);
  const ImVec2 left(ImGui::GetWindowPos().x, ImGui::GetCursorScreenPos().y);
  ImGui::GetWindowDrawList()->AddRectFilled(left, left + ImVec2(ImGui::GetWindowWidth(), px(1)),
                                            colours::line);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(3));

  bool is_open = storage.GetBool(id, open_at_first);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(2));
  const bool is_clicked = ImGui::InvisibleButton(title, {std::max(rest_of_row(), 1.0F), px(18)});
  ImGui::PopStyleVar();
  if (is_clicked) {
    is_open = !is_open;
    storage.SetBool(id, is_open);
  }
  report_control(std::string(title) + " section");
  ImGui::PushFont(strong_font(), text_size::body);
  text_over_item(ImGui::GetItemRectMin().x, title, colours::text);
  ImGui::PopFont();
  draw_chevron(px(6), is_open, ImGui::IsItemHovered() ? colours::text : colours::faint);
  return is_open;
}

bool is_item_gripped() { return ImGui::IsItemActive() || ImGui::IsItemDeactivated(); }

ImU32 to_imgui(Colour colour) { return IM_COL32(colour.red, colour.green, colour.blue, colour.alpha); }

}  // namespace isolens::gui
