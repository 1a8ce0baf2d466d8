#include "gui/ui/widgets.h"

#include <imgui_stdlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "gui/ui/ui_report.h"

namespace isolens::gui {
namespace {

constexpr float label_column = 74;

// Dear ImGui takes a null end to mean that the text ends with a zero.
const char* start_of(std::string_view content) { return content.empty() ? "" : content.data(); }
const char* end_of(std::string_view content) {
  return content.empty() ? nullptr : content.data() + content.size();
}

bool is_inside_character(std::string_view content, size_t index) {
  return index < content.size() && (static_cast<uint8_t>(content[index]) & 0xc0U) == 0x80;
}

/// At the right end of the last item.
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

/// Makes the last item a dropdown.
bool begin_popup_at_item(const char* id, bool is_clicked) {
  if (is_clicked) ImGui::OpenPopup(id);
  draw_chevron(ImGui::GetStyle().FramePadding.x + px(4), true, colours::muted);
  if (!ImGui::IsPopupOpen(id)) return false;
  const bool opens_up = ImGui::GetItemRectMax().y > ImGui::GetIO().DisplaySize.y * 0.55F;
  ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x,
                           opens_up ? ImGui::GetItemRectMin().y - px(4) : ImGui::GetItemRectMax().y + px(4)},
                          ImGuiCond_Always, {0, opens_up ? 1.0F : 0.0F});
  if (!ImGui::BeginPopup(id, ImGuiWindowFlags_NoMove)) return false;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
  return true;
}

bool swatch(const char* id, Colour colour, float side) {
  const bool is_clicked = ImGui::ColorButton(
      id, ImGui::ColorConvertU32ToFloat4(to_imgui(colour)),
      ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop | ImGuiColorEditFlags_NoBorder,
      {side, side});
  // A dark colour would otherwise pass for a hole in the panel.
  ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                                      IM_COL32(255, 255, 255, ImGui::IsItemHovered() ? 200 : 80),
                                      ImGui::GetStyle().FrameRounding);
  return is_clicked;
}

}  // namespace

void text(std::string_view content, ImU32 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::TextUnformatted(start_of(content), end_of(content));
  ImGui::PopStyleColor();
}

void strong_text(std::string_view content, float size, ImU32 colour) {
  ImGui::PushFont(strong_font(), size);
  text(content, colour);
  ImGui::PopFont();
}

void paragraph(std::string_view content, ImU32 colour) {
  ImGui::PushTextWrapPos(0);
  text(content, colour);
  ImGui::PopTextWrapPos();
}

void single_line(std::string_view content, ImU32 colour) {
  const std::string shown = elided(content, ImGui::GetContentRegionAvail().x);
  text(shown, colour);
  if (shown != content) tooltip(content);
}

float text_width(std::string_view content) {
  return ImGui::CalcTextSize(start_of(content), end_of(content)).x;
}

std::string elided(std::string_view content, float width) {
  if (text_width(content) <= width) return std::string(content);
  const auto keeping = [&](size_t bytes) {
    size_t head = bytes / 2;
    size_t tail = content.size() - (bytes - head);
    while (head > 0 && is_inside_character(content, head)) --head;
    while (is_inside_character(content, tail)) ++tail;
    return std::string(content.substr(0, head)).append("…").append(content.substr(tail));
  };
  size_t fits = 0;
  for (size_t too_many = content.size(); too_many > fits + 1;) {
    const size_t middle = (fits + too_many) / 2;
    (text_width(keeping(middle)) <= width ? fits : too_many) = middle;
  }
  return keeping(fits);
}

void text_over_item(float x, std::string_view content, ImU32 colour) {
  const float y = (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y - ImGui::GetFontSize()) / 2;
  ImGui::GetWindowDrawList()->AddText({std::round(x), std::round(y)}, ImGui::GetColorU32(colour),
                                      start_of(content), end_of(content));
}

void tooltip(std::string_view content) {
  // Whoever has just used a control needs no word on it, and would find its neighbours covered.
  const ImVec2 click = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left];
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const bool was_used =
      ImGui::GetItemID() != 0 && click.x >= low.x && click.x < high.x && click.y >= low.y && click.y < high.y;
  if (content.empty() || was_used || ImGui::IsAnyMouseDown() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[0], text_size::body);
  ImGui::PushTextWrapPos(px(380));
  text(content);
  ImGui::PopTextWrapPos();
  ImGui::PopFont();
  ImGui::EndTooltip();
  report_value("tooltip", content.substr(0, content.find('\n')));
}

void row_label(std::string_view label, std::string_view help) {
  const float start = ImGui::GetCursorPosX();
  text(label, colours::muted);
  tooltip(help);
  ImGui::SameLine();
  ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), start + px(label_column)));
}

float shared_width(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
}

void align_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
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

bool text_link(const char* label, std::string_view name, std::string_view help) {
  ImGui::PushID(start_of(name), end_of(name));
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
  const ImVec2 size(width > 0 ? width : std::max(ImGui::GetContentRegionAvail().x, px(40)),
                    ImGui::GetFrameHeight());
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
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(4));

  bool is_open = storage.GetBool(id, open_at_first);
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
  const bool is_clicked =
      ImGui::InvisibleButton(title, {std::max(ImGui::GetContentRegionAvail().x, 1.0F), px(18)});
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

void colour_control(const char* name, Colour& colour, std::span<const Colour> suggestions,
                    std::string_view help) {
  ImGui::PushID(name);
  if (swatch("swatch", colour, ImGui::GetFrameHeight())) ImGui::OpenPopup("picker");
  report_control(name);
  tooltip(help);
  if (ImGui::BeginPopup("picker", ImGuiWindowFlags_NoMove)) {
    if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
    ImGui::BeginGroup();
    for (size_t i = 0; i < suggestions.size(); ++i) {
      const std::string id = "Swatch " + std::to_string(i + 1);
      if (i > 0) ImGui::SameLine();
      if (swatch(id.c_str(), suggestions[i], px(28))) colour = suggestions[i];
      report_control(id);
      if (suggestions[i].alpha == 0) tooltip("Transparent");
    }
    ImGui::EndGroup();
    ImGui::SetNextItemWidth(ImGui::GetItemRectSize().x);
    const ImVec4 current = ImGui::ColorConvertU32ToFloat4(to_imgui(colour));
    std::array<float, 3> channels{current.x, current.y, current.z};
    if (ImGui::ColorPicker3("##picker", channels.data(),
                            ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                                ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions)) {
      const auto byte = [&](size_t i) {
        return static_cast<uint8_t>(std::lround(std::clamp(channels[i], 0.0F, 1.0F) * 255));
      };
      colour = {byte(0), byte(1), byte(2)};
    }
    ImGui::EndPopup();
  }
  ImGui::PopID();
}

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

ImU32 to_imgui(Colour colour) { return IM_COL32(colour.red, colour.green, colour.blue, colour.alpha); }

}  // namespace isolens::gui
