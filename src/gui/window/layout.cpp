#include "gui/window/layout.h"

#include <algorithm>
#include <cmath>

#include "gui/session/playback.h"
#include "gui/state/preferences.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

constexpr float side_width = 320;
constexpr float side_padding = 16;
constexpr float status_height = 30;
constexpr float timeline_height = 42;
/// This margin leaves room for the label that gives the scale.
constexpr float image_margin = 26;
constexpr float checker_size = 10;

int to_pixels(float length) {
  return static_cast<int>(std::lround(length * ImGui::GetIO().DisplayFramebufferScale.x));
}

int framebuffer_height() {
  const ImGuiIO& io = ImGui::GetIO();
  return static_cast<int>(std::lround(io.DisplaySize.y * io.DisplayFramebufferScale.y));
}

float height_above_status_bar() { return std::max(ImGui::GetIO().DisplaySize.y - px(status_height), 1.0F); }

float height_of(const Drawer& drawer) {
  return drawer.content == Drawer::Content::none ? 0 : std::round(height_above_status_bar() * drawer.share);
}

float height_of_viewport(const Scene& scene, const Drawer& drawer) {
  return std::max(height_above_status_bar() - height_of(drawer) -
                      (find_series(scene) ? px(timeline_height) : 0) -
                      (scene.keyframes().empty() ? 0 : px(timeline_height)),
                  1.0F);
}

/// Dear ImGui's work area is what the bars leave free. It lasts for one frame.
void leave_room_for_bars(const Workspace& workspace) {
  ImGui::GetMainViewport()->WorkSize.y = height_of_viewport(workspace.session.scene, workspace.chrome.drawer);
}

void draw_section(const Panel& panel, Workspace& workspace) {
  Preferences& preferences = workspace.chrome.preferences;
  const float top = ImGui::GetCursorPosY();
  const std::string name = std::string(panel.title) + " section";
  const bool was_open = preferences.flag(name, panel.open_at_first);
  const bool is_open = section_header(panel.title, was_open);
  if (is_open != was_open) preferences.set_flag(name, is_open);
  report_value(name, is_open ? "open" : "folded");
  if (!is_open) return;
  panel.draw(workspace);
  if (!was_open) bring_into_view(top);
}

void draw_panels(std::span<const Panel> panels, Place place, Workspace& workspace) {
  for (const Panel& panel : panels) {
    if (panel.place != place || (panel.applies != nullptr && !panel.applies(workspace.session.scene)))
      continue;
    if (const Scene& scene = workspace.session.scene;
        panel.needs_voxels && scene.volume(scene.first_grid())->structure)
      continue;
    ImGui::PushID(panel.title);
    if (place == Place::section) {
      draw_section(panel, workspace);
    } else {
      panel.draw(workspace);
    }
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
  const float height = height_above_status_bar();
  const ImVec2 padding = px(side_padding, 8);
  const float header_height = ImGui::GetFrameHeight() + 2 * padding.y;
  const float footer_height = ImGui::GetFrameHeight() + px(6) + 2 * padding.y;

  begin_region("header", {{0, 0}, {width, header_height}}, padding, no_scrolling);
  draw_panels(panels, Place::header, workspace);
  ImGui::End();

  const float sections_height = std::max(height - header_height - footer_height, 1.0F);
  begin_region("sections", {{0, header_height}, {width, sections_height}}, {padding.x, 0}, 0);
  if (workspace.session.has_volume()) {
    draw_panels(panels, Place::lead, workspace);
    draw_panels(panels, Place::section, workspace);
  }
  report_value("hidden panel", std::to_string(std::lround(ImGui::GetScrollMaxY())));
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
  if (workspace.session.fit_window) {
    workspace.session.scene.width = std::clamp(viewport.width(), 1, kernels::max_image_side);
    workspace.session.scene.height = std::clamp(viewport.height(), 1, kernels::max_image_side);
  }
  return std::exchange(workspace.chrome.viewport, viewport) != viewport;
}

void draw_timeline(std::span<const Panel> panels, Workspace& workspace) {
  const bool has_series = find_series(workspace.session.scene).has_value();
  workspace.session.is_playing &= has_series;
  leave_room_for_bars(workspace);
  const Area above = viewport_area();
  Area area{{above.corner.x, above.size.y}, {above.size.x, px(timeline_height)}};
  const auto draw_bar = [&](const char* id, Place place) {
    begin_region(id, area, {px(12), std::round((area.size.y - ImGui::GetFrameHeight()) / 2)}, no_scrolling);
    draw_panels(panels, place, workspace);
    ImGui::End();
    area.corner.y += area.size.y;
  };
  if (has_series) draw_bar("timeline", Place::timeline);
  if (workspace.session.scene.keyframes().empty()) {
    workspace.chrome.movie = {};
  } else {
    draw_bar("movie", Place::movie_bar);
  }
}

void draw_drawer(std::span<const Panel> panels, Workspace& workspace) {
  Drawer& drawer = workspace.chrome.drawer;
  if (drawer.content == Drawer::Content::none) return;
  const Area above = viewport_area();
  const Area area{{above.corner.x, height_above_status_bar() - height_of(drawer)},
                  {above.size.x, height_of(drawer)}};
  begin_region("drawer", area, px(12, 8), no_scrolling);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  ImGui::SetCursorScreenPos(area.corner);
  ImGui::InvisibleButton("Table edge", {area.size.x, px(6)});
  report_control("Table edge");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid())
    drawer.share = std::clamp(1 - ImGui::GetIO().MousePos.y / height_above_status_bar(), 0.15F, 0.8F);
  ImGui::SetCursorScreenPos(start);
  draw_panels(panels, Place::drawer, workspace);
  ImGui::End();
}

void draw_status_bar(std::span<const Panel> panels, Workspace& workspace) {
  const Area area{{0, height_above_status_bar()}, {ImGui::GetIO().DisplaySize.x, px(status_height)}};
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
  const ImVec2 free = ImGui::GetMainViewport()->WorkSize;
  return {{px(side_width), 0},
          {std::max(free.x - px(side_width), 1.0F), std::clamp(free.y, 1.0F, height_above_status_bar())}};
}

int viewport_height_for(const Scene& scene) { return to_pixels(height_of_viewport(scene, {})); }

ImVec2 window_point(int x, int y) {
  return ImVec2(static_cast<float>(x), static_cast<float>(y)) / ImGui::GetIO().DisplayFramebufferScale;
}

Placement picture_placement(const Workspace& workspace) {
  const auto& shown = workspace.picture.shown();
  if (!shown) return {};
  const bool is_framed = !workspace.session.fit_window;
  return place_image({shown->scene.width, shown->scene.height}, workspace.chrome.viewport,
                     is_framed ? to_pixels(px(image_margin)) : 0, is_framed && workspace.chrome.actual_size);
}

void draw_layout(std::span<const Panel> panels, Workspace& workspace, double now) {
  leave_room_for_bars(workspace);
  for (const Panel& panel : panels) {
    if (panel.follow_jobs) panel.follow_jobs(workspace);
  }
  draw_side_panel(panels, workspace);
  draw_drawer(panels, workspace);
  draw_timeline(panels, workspace);
  const bool is_resized = follow_viewport(workspace);

  begin_region("viewport", viewport_area(), {0, 0}, no_scrolling | ImGuiWindowFlags_NoBackground);
  draw_panels(panels, Place::viewport, workspace);
  ImGui::End();

  const bool in_gesture = is_resized || ImGui::IsAnyMouseDown() || ImGui::GetIO().MouseWheel != 0 ||
                          workspace.chrome.movie.playing;
  workspace.picture.set_playing(workspace.session.is_playing);
  workspace.picture.update(workspace.session.scene, in_gesture, now, workspace.chrome.notices,
                           workspace.chrome.redraws);

  draw_status_bar(panels, workspace);
  draw_panels(panels, Place::overlay, workspace);
}

void draw_picture(Workspace& workspace) {
  workspace.picture.draw(picture_placement(workspace), to_pixels(px(checker_size)), framebuffer_height());
}

}  // namespace isolens::gui
