// What the keys, the View section and a double click do to the camera.
#pragma once

#include <glm/vec2.hpp>

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

enum class StandardView : uint8_t { front, side, top, isometric };
void look_from(Camera& camera, StandardView view, bool opposite);
/// Goes back to the volume's first view in the projection that is chosen, and fits the slice views.
void reset_view(Workspace& workspace);
/// Fills the first view with what it shows, or the slice views with the whole volume while the pointer is on
/// them.
void fill_view(Workspace& workspace);
/// Makes the view at `pixel` orbit about the point that it shows there.
void recentre(Workspace& workspace, glm::ivec2 pixel);

}  // namespace isolens::gui
