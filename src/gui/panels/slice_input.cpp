// The mouse on the slice views.
#include <fmt/format.h>

#include <cmath>

#include "core/slice_layout.h"
#include "gui/panel_list.h"
#include "gui/picture_points.h"
#include "gui/ui/theme.h"
#include "gui/ui/ui_report.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// The drag that doubles the window's width, and half of the one that moves it by its width.
constexpr float window_drag = 120;

/// To the right widens it, and upward brightens the picture.
glm::dvec2 dragged_window(const glm::dvec2& start, ImVec2 drag) {
  const double first_width = start.y != start.x ? start.y - start.x : 1;
  const double width = first_width * std::exp2(drag.x / px(window_drag));
  const double centre = (start.x + start.y) / 2 + first_width * drag.y / px(2 * window_drag);
  const double step = std::pow(10, std::floor(std::log10(std::abs(width))) - 2);
  const glm::dvec2 window =
      glm::dvec2(std::round((centre - width / 2) / step), std::round((centre + width / 2) / step)) * step;
  return std::isfinite(window.y - window.x) ? window : start;
}

class SliceInput {
 public:
  void operator()(Workspace& workspace) {
    const Placement placement = picture_placement(workspace);
    if (placement.whole.empty() || !workspace.has_volume()) return;
    for (const SliceView& view : slice_views(workspace.scene)) take_input(workspace.scene, view, placement);
  }

 private:
  void take_input(Scene& scene, const SliceView& view, const Placement& placement) {
    const std::string name = fmt::format("{} view", view.across.plane);
    const Area area = area_in_window(placement, view.rect);
    ImGui::SetCursorScreenPos(area.corner);
    ImGui::InvisibleButton(name.c_str(), area.size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    report_control(name);

    const ImGuiIO& io = ImGui::GetIO();
    const Volume& volume = *scene.volumes[scene.slices.volume];
    if (ImGui::IsItemActivated()) {
      window_at_press_.reset();
      if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) window_at_press_ = scene.slices.window;
      drag_ = {};
    } else {
      drag_ += ImGui::IsItemActive() || ImGui::IsItemDeactivated() ? io.MouseDelta : ImVec2();
    }
    if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && ImGui::IsMousePosValid()) {
      if (!window_at_press_) {
        scene.slices.cursor =
            nearest_voxel(volume, view.voxel_at(pointer_in_image(placement), slice_cursor(scene)));
      } else if (drag_ != ImVec2()) {
        scene.slices.window = dragged_window(*window_at_press_, drag_);
      }
    }
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
      // A touchpad sends parts of a step.
      wheel_ += io.MouseWheel;
      glm::dvec3 voxel = slice_cursor(scene);
      voxel[view.across.axis] += std::trunc(wheel_);
      wheel_ -= std::trunc(wheel_);
      scene.slices.cursor = nearest_voxel(volume, voxel);
    }
  }

  std::optional<glm::dvec2> window_at_press_;
  ImVec2 drag_;
  float wheel_ = 0;
};

}  // namespace

Panel slice_input_panel() { return {Place::viewport, "Slice input", SliceInput()}; }

}  // namespace isolens::gui
