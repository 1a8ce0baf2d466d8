// The title, the legend, the bars and the texts can be dragged in the picture.
#include <fmt/format.h>

#include "gui/panel.h"
#include "gui/session/session.h"
#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/figure/layout.h"

namespace isolens::gui {
namespace {

std::string name_of_grip(const Graphic::Grip& grip) {
  constexpr std::array names{"",         "Title mark",   "Legend mark", "Time mark",
                             "Bar mark", "Own bar mark", "Text mark"};
  const char* const name = names.at(static_cast<size_t>(grip.kind));
  return grip.kind < Graphic::Grip::Kind::own_colour_bar ? name : fmt::format("{} {}", name, grip.index + 1);
}

class MarkDragging {
 public:
  void draw(Workspace& workspace) {
    const Placement placement = picture_placement(workspace);
    if (placement.whole.empty()) return;
    std::map<std::string, int> uses;
    for (const Graphic& graphic : figure_graphics(workspace.session.scene)) {
      if (graphic.grip.kind == Graphic::Grip::Kind::none) continue;
      const std::string name = name_of_grip(graphic.grip);
      // A pinned label may be in several views.
      ImGui::PushID(uses[name]++);
      offer(workspace.session.scene, placement, graphic, name);
      ImGui::PopID();
    }
  }

 private:
  void offer(Scene& scene, const Placement& placement, const Graphic& graphic, const std::string& name) {
    const Bounds body = graphic.body();
    const ImVec2 low = in_window(placement, body.low) - px(5, 5);
    const ImVec2 high = in_window(placement, body.high) + px(5, 5);
    ImGui::SetCursorScreenPos(low);
    ImGui::InvisibleButton(name.c_str(), high - low);
    report_control(name);
    if (!ImGui::IsItemHovered() && !is_item_gripped()) return;
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeAll);
    ImGui::GetWindowDrawList()->AddRect(low, high, colours::accent, px(3));
    if (ImGui::IsItemActivated()) {
      held_at_ = pointer_in_image(placement) - body.middle();
      if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        place_graphic(scene, graphic.grip, std::nullopt);
    } else if (is_item_gripped() && ImGui::IsMousePosValid() && ImGui::GetIO().MouseDelta != ImVec2()) {
      place_graphic(scene, graphic.grip, pointer_in_image(placement) - held_at_);
    }
  }

  /// The pointer keeps this offset from the mark's middle.
  glm::dvec2 held_at_{0};
};

}  // namespace

Panel mark_dragging_panel() { return make_panel<MarkDragging>(Place::viewport, "Marks"); }

}  // namespace isolens::gui
