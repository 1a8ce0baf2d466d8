#include "gui/layout.h"

#include <algorithm>
#include <cmath>

#include "gui/ui/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

constexpr float side_width = 320;
constexpr float side_padding = 16;
constexpr float status_height = 30;
/// Leaves room for the label that gives the scale.
constexpr float image_margin = 26;
constexpr float checker_size = 10;

int to_pixels(float length) {
  return static_cast<int>(std::lround(length * ImGui::GetIO().DisplayFramebufferScale.x));
}

int framebuffer_height() {
  const ImGuiIO& io = ImGui::GetIO();
  return static_cast<int>(std::lround(io.DisplaySize.y * io.DisplayFramebufferScale.y));
}

void draw_panels(std::span<const Panel> panels, Place place, Workspace& workspace) {
  for (const Panel& panel : panels) {
    if (panel.place != place) continue;
    ImGui::PushID(panel.title);
    if (place != Place::section || section_header(panel.title, panel.open_at_first)) panel.draw(workspace);
    ImGui::PopID();
  }
}

void begin_region(const char* id, const Area& area, ImVec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.corner);
  ImGui::SetNextWindowSize(area.size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar(3);
}

constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void draw_side_panel(std::span<const Panel> panels, Workspace& workspace) {
  const float width = px(side_width);
  const float height = viewport_area().size.y;
  const ImVec2 padding = px(side_padding, 12);
  const float header_height = ImGui::GetFrameHeight() + padding.y + px(7);
  const float footer_height = ImGui::GetFrameHeight() + px(6) + 2 * padding.y;

  begin_region("header", {{0, 0}, {width, header_height}}, padding, no_scrolling);
  draw_panels(panels, Place::header, workspace);
  ImGui::End();

  const float sections_height = std::max(height - header_height - footer_height, 1.0F);
  begin_region("sections", {{0, header_height}, {width, sections_height}}, {padding.x, 0}, 0);
  if (workspace.has_volume()) draw_panels(panels, Place::section, workspace);
  ImGui::End();

  begin_region("footer", {{0, height - footer_height}, {width, footer_height}}, padding, no_scrolling);
  draw_panels(panels, Place::footer, workspace);
  ImGui::End();
}

/// Returns whether the viewport's size changed.
bool follow_viewport(Workspace& workspace) {
  const Area area = viewport_area();
  const ImVec2 end = area.corner + area.size;
  const PixelRect viewport{to_pixels(area.corner.x), to_pixels(area.corner.y), to_pixels(end.x),
                           to_pixels(end.y)};
  if (workspace.fit_window) {
    workspace.scene.width = std::clamp(viewport.width(), 1, kernels::max_image_side);
    workspace.scene.height = std::clamp(viewport.height(), 1, kernels::max_image_side);
  }
  return std::exchange(workspace.viewport, viewport) != viewport;
}

void draw_status_bar(std::span<const Panel> panels, Workspace& workspace) {
  const Area area{{0, viewport_area().size.y}, {ImGui::GetIO().DisplaySize.x, px(status_height)}};
  begin_region("status", area, {px(side_padding), std::round((area.size.y - ImGui::GetFontSize()) / 2)},
               no_scrolling);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRectFullScreen();
  canvas.AddRectFilled(area.corner, area.corner + ImVec2(area.size.x, px(1)), colours::line);

  canvas.PopClipRect();
  draw_panels(panels, Place::status_bar, workspace);
  ImGui::End();
}

}  // namespace

Area viewport_area() {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  return {{px(side_width), 0},
          {std::max(window.x - px(side_width), 1.0F), std::max(window.y - px(status_height), 1.0F)}};
}

ImVec2 window_point(int x, int y) {
  return ImVec2(static_cast<float>(x), static_cast<float>(y)) / ImGui::GetIO().DisplayFramebufferScale;
}

Placement picture_placement(const Workspace& workspace) {
  const auto& shown = workspace.picture.shown();
  if (!shown) return {};
  const bool is_framed = !workspace.fit_window;
  return place_image({shown->scene.width, shown->scene.height}, workspace.viewport,
                     is_framed ? to_pixels(px(image_margin)) : 0, is_framed && workspace.actual_size);
}

void draw_layout(std::span<const Panel> panels, Workspace& workspace, double now) {
  draw_side_panel(panels, workspace);
  const bool is_resized = follow_viewport(workspace);

  begin_region("viewport", viewport_area(), {0, 0}, no_scrolling | ImGuiWindowFlags_NoBackground);
  draw_panels(panels, Place::viewport, workspace);
  ImGui::End();

  const bool in_gesture = is_resized || ImGui::IsAnyMouseDown() || ImGui::GetIO().MouseWheel != 0;
  workspace.picture.update(workspace.scene, in_gesture, now, workspace.notices, workspace.redraws);

  draw_status_bar(panels, workspace);
  draw_panels(panels, Place::overlay, workspace);
}

void paint_picture(Workspace& workspace) {
  workspace.picture.paint(picture_placement(workspace), to_pixels(px(checker_size)), framebuffer_height());
}

}  // namespace isolens::gui
