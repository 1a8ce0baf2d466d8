// The side panel, the viewport and the status bar, and the panels in them.
#pragma once

#include <imgui.h>

#include <span>

#include "gui/panel.h"
#include "gui/picture/placement.h"
#include "scene/scene.h"

namespace isolens::gui {

/// Draws one frame's widgets, and brings the picture up to date with what they changed.
void draw_layout(std::span<const Panel> panels, Workspace& workspace, double now);
/// Draws the picture, which lies beneath the widgets.
void draw_picture(Workspace& workspace);

/// Returns where the picture that is on the screen lies.
Placement picture_placement(const Workspace& workspace);

/// A rectangle in the window's units.
struct Area {
  ImVec2 corner;
  ImVec2 size;

  ImVec2 centre() const { return corner + size / 2; }
};

Area viewport_area();
/// Returns the height in framebuffer pixels that the viewport will have once `scene` is open. A series gives
/// some of it to the timeline.
int viewport_height_for(const Scene& scene);
/// Converts framebuffer pixels to the window's units.
ImVec2 window_point(int x, int y);

}  // namespace isolens::gui
