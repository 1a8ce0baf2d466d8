// The mouse in the viewport, which moves the camera of the view that it is on.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "gui/actions/camera.h"
#include "gui/actions/maximise.h"
#include "gui/panel.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/figure/layout.h"
#include "scene/views/framing.h"

namespace isolens::gui {
namespace {

constexpr double zoom_per_wheel_step = 1.15;
constexpr double zoom_per_short_side = 12;

enum class Gesture : uint8_t { orbit, pan, zoom, roll };

Gesture gesture_of_press() {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) return Gesture::zoom;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) return Gesture::pan;
  return io.KeyCtrl ? Gesture::roll : Gesture::orbit;
}

double short_side(const PixelRect& rect) { return std::max(std::min(rect.width(), rect.height()), 1); }

/// How far the pointer went anticlockwise about a point.
double degrees_swept(ImVec2 centre) {
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 to = io.MousePos - centre;
  const ImVec2 from = to - io.MouseDelta;
  return std::atan2(from.y * to.x - from.x * to.y, from.x * to.x + from.y * to.y) * 180 / std::numbers::pi;
}

void drag(Workspace& workspace, size_t index, Gesture gesture, const Placement& placement) {
  if (index >= workspace.session.scene.views.size()) return;
  Camera camera = camera_of(workspace.session.scene, index);
  const glm::dvec2 moved = in_pixels(ImGui::GetIO().MouseDelta);
  if (moved == glm::dvec2(0)) return;
  // A pan keeps the surface under the pointer. The others keep their pace whatever the image's shape.
  const glm::dvec2 across_viewport = moved / short_side(workspace.chrome.viewport);
  const Area view = area_in_window(placement, camera_rect(workspace.session.scene, index));
  const glm::dvec2 view_size = in_pixels(view.size);
  switch (gesture) {
    case Gesture::orbit:
      orbit(camera, across_viewport);
      break;
    case Gesture::pan:
      pan(camera, bounding_sphere(workspace.session.scene),
          moved / std::max(std::min(view_size.x, view_size.y), 1.0));
      break;
    case Gesture::zoom:
      zoom(camera, std::pow(zoom_per_short_side, -across_viewport.y));
      break;
    case Gesture::roll:
      roll(camera, degrees_swept(view.centre()));
      break;
  }
  set_camera(workspace.session.scene, index, camera);
}

void take_double_click(Workspace& workspace, size_t view, const Placement& placement) {
  if (view == 0 && double_click_maximises(workspace)) return toggle_maximised_camera(workspace);
  recentre(workspace, pointer_in_image(placement));
}

/// The panels then edit that view, and one of its surfaces.
void select_clicked_view(Workspace& workspace, const Placement& placement) {
  Session& session = workspace.session;
  const Scene& scene = session.scene;
  if (scene.views.size() < 2) return;
  const std::optional<size_t> view = cell_at(scene, pointer_in_image(placement));
  if (!view) return;
  workspace.chrome.selected_view = *view;
  const auto is_shown = [&](const Surface& surface) { return !scene.views[*view].hides(surface.id); };
  const std::optional<size_t> selected = session.selected();
  if (!selected || is_shown(scene.surfaces()[*selected])) return;
  if (const auto first = std::ranges::find_if(scene.surfaces(), is_shown); first != scene.surfaces().end())
    session.selected_surface = first->id;
}

void mark_selected_view(Workspace& workspace, const Placement& placement) {
  const Scene& scene = workspace.session.scene;
  const size_t view = workspace.chrome.selected_view;
  if (!std::exchange(workspace.chrome.marks_selected_view, false) || scene.views.size() < 2 ||
      view >= scene.views.size())
    return;
  const Bounds cell = lay_out(scene).cells[view];
  const glm::ivec2 low = glm::round(cell.low);
  const glm::ivec2 high = glm::round(cell.high);
  const Area area = area_in_window(placement, kernels::PixelRect{low.x, low.y, high.x, high.y});
  ImGui::GetWindowDrawList()->AddRect(area.corner + px(2, 2), area.corner + area.size - px(2, 2),
                                      colours::accent, px(4));
}

class Navigation {
 public:
  void operator()(Workspace& workspace) {
    // Handles and slice views come first, and keep the clicks that fall on them.
    ImGui::SetCursorScreenPos(viewport_area().corner);
    ImGui::InvisibleButton("picture", viewport_area().size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    report_control("viewport");
    const Placement placement = picture_placement(workspace);
    if (placement.whole.empty()) return;
    if (ImGui::IsItemActivated()) select_clicked_view(workspace, placement);
    mark_selected_view(workspace, placement);

    const ImGuiIO& io = ImGui::GetIO();
    const bool is_zoomed = ImGui::IsItemHovered() && io.MouseWheel != 0;
    const auto pointed = is_zoomed || ImGui::IsItemActivated() ? view_under_pointer(workspace) : std::nullopt;
    // Beside the views, the mouse moves the first.
    const size_t view = pointed ? pointed->index : 0;
    const bool is_on_slices = pointed && pointed->is_on_slices;
    if (ImGui::IsItemActivated()) {
      gesture_ = gesture_of_press();
      dragged_view_ = is_on_slices ? std::nullopt : std::optional(view);
      if (pointed && !is_on_slices && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        take_double_click(workspace, view, placement);
    } else if (dragged_view_ && is_item_gripped()) {
      drag(workspace, *dragged_view_, gesture_, placement);
    }
    Scene& scene = workspace.session.scene;
    if (!is_zoomed || is_on_slices || view >= scene.views.size()) return;
    Camera camera = camera_of(scene, view);
    zoom(camera, std::pow(zoom_per_wheel_step, io.MouseWheel));
    set_camera(scene, view, camera);
  }

 private:
  Gesture gesture_ = Gesture::orbit;
  std::optional<size_t> dragged_view_;
};

}  // namespace

Panel navigation_panel() { return {Place::viewport, "Navigation", Navigation()}; }

}  // namespace isolens::gui
