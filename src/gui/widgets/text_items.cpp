#include "gui/widgets/text_items.h"

#include <cmath>
#include <cstdint>

#include "gui/widgets/ui_report.h"

namespace isolens::gui {
namespace {

// Dear ImGui takes a null end to mean that the text ends with a zero.
const char* start_of(std::string_view content) { return content.empty() ? "" : content.data(); }
const char* end_of(std::string_view content) {
  return content.empty() ? nullptr : content.data() + content.size();
}

bool is_inside_character(std::string_view content, size_t index) {
  return index < content.size() && (static_cast<uint8_t>(content[index]) & 0xc0U) == 0x80;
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

}  // namespace isolens::gui
