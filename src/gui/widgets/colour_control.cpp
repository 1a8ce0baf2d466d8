#include "gui/widgets/colour_control.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "volume/distinct_colours.h"

namespace isolens::gui {
namespace {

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

void colour_control(const char* name, Colour& colour, std::span<const Colour> suggestions,
                    std::string_view help, float side) {
  ImGui::PushID(name);
  if (swatch("swatch", colour, side > 0 ? side : ImGui::GetFrameHeight())) ImGui::OpenPopup("picker");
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

std::array<Colour, 6> usual_surface_colours() {
  std::array<Colour, 6> palette{};
  for (size_t i = 0; i < palette.size(); ++i) palette[i] = default_surface_colour(i);
  return palette;
}

}  // namespace isolens::gui
