// The lines between the first view's camera and its slices, which can be dragged.
#include "gui/panel.h"
#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/views/framing.h"

namespace isolens::gui {

namespace {

void drag_divider(Scene& scene, const Placement& placement, int axis) {
  constexpr double least_share = 0.1;
  const PixelRect place = view_place(scene, 0);
  const PixelRect camera = view_rect(scene);
  const Area line =
      area_in_window(placement, axis == 0 ? PixelRect{camera.right, place.top, camera.right, place.bottom}
                                          : PixelRect{place.left, camera.bottom, place.right, camera.bottom});
  if (line.size[1 - axis] < 1) return;
  const ImVec2 reach = axis == 0 ? px(3, 0) : px(0, 3);
  const char* const name = axis == 0 ? "Upright divider" : "Level divider";
  ImGui::SetCursorScreenPos(line.corner - reach);
  ImGui::InvisibleButton(name, line.size + reach * 2);
  report_control(name);
  if (!ImGui::IsItemHovered() && !is_item_gripped()) return;
  ImGui::SetMouseCursor(axis == 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
  ImGui::GetWindowDrawList()->AddLine(line.corner, line.corner + line.size, colours::accent, px(2));

  double& divider = scene.view().slices.dividers[axis];
  const bool is_held = !ImGui::IsItemActivated() && is_item_gripped();
  if (ImGui::IsItemActivated() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) divider = 0;
  if (!is_held || !ImGui::IsMousePosValid() || ImGui::GetIO().MouseDelta == ImVec2()) return;
  const glm::dvec2 share = (pointer_in_image(placement) - glm::dvec2(place.left, place.top)) /
                           glm::dvec2(place.width(), place.height());
  divider = std::round(std::clamp(share[axis], least_share, 1 - least_share) * 1000) / 1000;
}

void drag_dividers(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const Placement placement = picture_placement(workspace);
  if (placement.whole.empty() || !scene.view().slices.shown || !has_camera_view(scene.view())) return;
  drag_divider(scene, placement, 0);
  if (scene.view().slices.layout == SliceLayout::four_up) drag_divider(scene, placement, 1);
}

}  // namespace

Panel dividers_panel() { return {Place::viewport, "Dividers", drag_dividers}; }

}  // namespace isolens::gui
