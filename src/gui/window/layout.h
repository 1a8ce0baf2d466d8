// The side panel, the viewport and the status bar, and the panels in them.
#pragma once

#include <imgui.h>

#include <span>

#include "gui/panel.h"
#include "gui/window/placement.h"
#include "scene/scene.h"

namespace isolens::gui {

/// Draws one frame's widgets, and brings the picture up to date with what they changed.
void draw_layout(std::span<const Panel> panels, Workspace& workspace, double now);
/// Paints the picture, which lies beneath the widgets.
void paint_picture(Workspace& workspace);

/// Of the picture that is up.
Placement picture_placement(const Workspace& workspace);

/// In the window's units.
struct Area {
  ImVec2 corner;
  ImVec2 size;

  ImVec2 centre() const { return corner + size / 2; }
};

Area viewport_area();
/// In framebuffer pixels, once `scene` is open: a series gives some of it to the timeline.
int viewport_height_for(const Scene& scene);
/// From framebuffer pixels to the window's units.
ImVec2 window_point(int x, int y);

}  // namespace isolens::gui
