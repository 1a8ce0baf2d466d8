#include "gui/widgets/icon_button.h"

#include <numbers>
#include <string>

#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

/// Draws the icon in the middle of the last item.
void draw_icon(Icon icon) {
  const float unit = ImGui::GetStyle().FontScaleDpi;
  const float across = icon == Icon::undo || icon == Icon::step_back ? -unit : unit;
  const ImVec2 centre = (ImGui::GetItemRectMin() + ImGui::GetItemRectMax()) / 2;
  const auto at = [&](float x, float y) { return centre + ImVec2(x * across, y * unit); };
  const ImU32 colour = ImGui::GetColorU32(colours::text);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const auto bar = [&](float x, float width, float reach) {
    canvas.AddRectFilled(at(x, -reach), at(x + width, reach), colour);
  };
  // Its corners must run clockwise for its edges to be smooth.
  const auto arrowhead = [&](float base, float tip, float y, float reach) {
    const float side = across > 0 ? reach : -reach;
    canvas.AddTriangleFilled(at(base, y - side), at(tip, y), at(base, y + side), colour);
  };
  switch (icon) {
    case Icon::undo:
    case Icon::redo: {
      constexpr float quarter = std::numbers::pi_v<float> / 2;
      canvas.PathLineTo(at(3, -3));
      canvas.PathArcTo(at(-2, 1.5F), 4.5F * unit, -quarter, across > 0 ? -3 * quarter : quarter);
      canvas.PathLineTo(at(2, 6));
      canvas.PathStroke(colour, 0, 1.7F * unit);
      arrowhead(2, 7.5F, -3, 4.2F);
      break;
    }
    case Icon::play:
      arrowhead(-4, 6, 0, 6);
      break;
    case Icon::pause:
      bar(-4, 3, 5);
      bar(1, 3, 5);
      break;
    case Icon::step_back:
    case Icon::step_on:
      arrowhead(-4, 3, 0, 4.5F);
      bar(3, 2, 4);
      break;
  }
}

}  // namespace

bool icon_button(const char* name, Icon icon, std::string_view help) {
  const float side = ImGui::GetFrameHeight();
  const bool is_clicked = ImGui::Button((std::string("##") + name).c_str(), {side, side});
  report_control(name);
  draw_icon(icon);
  tooltip(help);
  return is_clicked;
}

}  // namespace isolens::gui
