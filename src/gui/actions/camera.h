// What the keys, the View section and a double click do to the camera.
#pragma once

#include <glm/vec2.hpp>

#include "scene/scene.h"

namespace isolens::gui {

struct Workspace;

enum class StandardView : uint8_t { front, side, top, isometric };
void look_from(Camera& camera, StandardView view, bool opposite);
/// Goes back to the volume's first view in the projection that is chosen, and fits the slice views.
void reset_view(Scene& scene);
/// Fills the view with the surfaces, or the slice views with the whole volume while the pointer is on them.
void fill_view(Workspace& workspace);
/// Makes the camera orbit about the point that the picture shows at `pixel`.
void recentre(Workspace& workspace, glm::ivec2 pixel);

}  // namespace isolens::gui
