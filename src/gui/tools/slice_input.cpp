// The mouse on the first view's slices.
#include <fmt/format.h>

#include <cmath>

#include "gui/actions/maximise.h"
#include "gui/panel.h"
#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/views/slice_navigation.h"

namespace isolens::gui {
namespace {

/// The drag that doubles the window's width, and half of the one that moves it by its width.
constexpr float window_drag = 120;
/// The upward drag that doubles the zoom.
constexpr float zoom_drag = 100;
constexpr double slice_zoom_per_wheel_step = 1.25;

enum class SliceGesture : uint8_t { none, cursor, window, pan, zoom };

SliceGesture slice_gesture_of_press() {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.KeyCtrl) return SliceGesture::zoom;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) return SliceGesture::pan;
  return ImGui::IsMouseDown(ImGuiMouseButton_Right) ? SliceGesture::window : SliceGesture::cursor;
}

/// A drag to the right widens the window, and one upward brightens the picture.
glm::dvec2 dragged_window(const glm::dvec2& start, ImVec2 drag) {
  const double first_width = start.y != start.x ? start.y - start.x : 1;
  const double width = first_width * std::exp2(drag.x / px(window_drag));
  const double centre = (start.x + start.y) / 2 + first_width * drag.y / px(2 * window_drag);
  const double step = std::pow(10, std::floor(std::log10(std::abs(width))) - 2);
  const glm::dvec2 window =
      glm::dvec2(std::round((centre - width / 2) / step), std::round((centre + width / 2) / step)) * step;
  return std::isfinite(window.y - window.x) ? window : start;
}

void step_through(Scene& scene, const SliceView& view, const glm::dvec3& pointed, double steps) {
  SlicePanel& panel = scene.view().slices;
  const int axis = view.across.axis;
  if (panel.layout == SliceLayout::mosaic) {
    const double shift = steps / std::max(view.volume->dims[axis] - 1, 1);
    panel.mosaic_span += std::clamp(shift, -std::min(panel.mosaic_span.x, panel.mosaic_span.y),
                                    1 - std::max(panel.mosaic_span.x, panel.mosaic_span.y));
    panel.mosaic_span = glm::clamp(panel.mosaic_span, 0.0, 1.0);
  } else if (view.is_oblique && scene.clip_plane) {
    scene.clip_plane->w +=
        steps * smallest_spacing(*view.volume) * glm::length(glm::dvec3(*scene.clip_plane));
  } else {
    go_to_slice(scene, axis, pointed[axis] + steps);
  }
}

class SliceInput {
 public:
  void operator()(Workspace& workspace) {
    const Placement placement = picture_placement(workspace);
    if (placement.whole.empty() || !workspace.session.has_volume()) return;
    // Another view may cover the slices.
    const std::optional<PointedView> pointed = view_under_pointer(workspace);
    if (pointed && pointed->index > 0 && !ImGui::IsAnyItemActive()) return;
    const bool is_mosaic = workspace.session.scene.view().slices.layout == SliceLayout::mosaic;
    int tile = 0;
    for (const SliceView& view : slice_views(workspace.session.scene))
      take_input(workspace, view,
                 is_mosaic ? fmt::format("Tile {}", ++tile) : fmt::format("{} view", view.across.plane),
                 placement);
  }

 private:
  void take_input(Workspace& workspace, const SliceView& view, const std::string& name,
                  const Placement& placement) {
    Scene& scene = workspace.session.scene;
    const Area area = area_in_window(placement, view.rect);
    ImGui::SetCursorScreenPos(area.corner);
    ImGui::InvisibleButton(name.c_str(), area.size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle |
                               ImGuiButtonFlags_MouseButtonRight);
    report_control(name);

    if (!ImGui::IsMousePosValid()) return;

    // A drag that leaves a magnified view must not take the cursor out of sight.
    const glm::dvec3 pointed = view.voxel_at(view.nearest_point(pointer_in_image(placement), 0));
    if (ImGui::IsItemActivated()) {
      const glm::ivec3 cursor_before = press_.cursor;
      press_ = {slice_gesture_of_press(), scene.slices().window, pointed, scene.slices().cursor};
      drag_ = {};
      // A click that measures must leave the slices where they are.
      if (press_.gesture == SliceGesture::cursor && workspace.chrome.tool.is_measuring())
        press_.gesture = SliceGesture::none;
      if (press_.gesture == SliceGesture::cursor && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
        press_.gesture = SliceGesture::none;
        // The first of the two clicks has moved the cursor.
        if (scene.view().slices.layout != SliceLayout::mosaic) scene.slices().cursor = cursor_before;
        return toggle_maximised_slice(workspace, view);
      }
    }
    if (is_item_gripped()) follow_drag(scene, view, placement, pointed);
    if (ImGui::IsItemHovered() && ImGui::GetIO().MouseWheel != 0) follow_wheel(scene, view, pointed);
  }

  void follow_drag(Scene& scene, const SliceView& view, const Placement& placement,
                   const glm::dvec3& pointed) {
    const ImVec2 moved = ImGui::IsItemActivated() ? ImVec2() : ImGui::GetIO().MouseDelta;
    drag_ += moved;
    if (press_.gesture != SliceGesture::cursor && moved == ImVec2()) return;
    switch (press_.gesture) {
      case SliceGesture::none:
        break;
      case SliceGesture::cursor:
        scene.slices().cursor = nearest_voxel(*scene.volume(scene.slices().source), pointed);
        break;
      case SliceGesture::window:
        scene.slices().window = dragged_window(press_.window, drag_);
        break;
      case SliceGesture::pan:
        pan_slices(scene, view, in_pixels(moved) / magnification_of(placement));
        break;
      case SliceGesture::zoom:
        zoom_slices(scene, scene.view().slices.zoom * std::exp2(-moved.y / px(zoom_drag)), press_.voxel);
        break;
    }
  }

  void follow_wheel(Scene& scene, const SliceView& view, const glm::dvec3& pointed) {
    const ImGuiIO& io = ImGui::GetIO();
    if (io.KeyCtrl) {
      zoom_slices(scene, scene.view().slices.zoom * std::pow(slice_zoom_per_wheel_step, io.MouseWheel),
                  pointed);
      return;
    }
    // A touchpad sends parts of a step.
    wheel_ += io.MouseWheel;
    step_through(scene, view, pointed, std::trunc(wheel_));
    wheel_ -= std::trunc(wheel_);
  }

  /// How a drag began.
  struct Press {
    SliceGesture gesture = SliceGesture::cursor;
    glm::dvec2 window{0};
    glm::dvec3 voxel{0};
    glm::ivec3 cursor{0};
  };

  Press press_;
  ImVec2 drag_;
  float wheel_ = 0;
};

}  // namespace

Panel slice_input_panel() { return {Place::viewport, "Slice input", SliceInput()}; }

}  // namespace isolens::gui
