#include "gui/window/picture_points.h"

#include "gui/workspace.h"

namespace isolens::gui {

std::optional<PointedView> view_under_pointer(const Workspace& workspace) {
  const Placement placement = picture_placement(workspace);
  if (!ImGui::IsMousePosValid() || !placement.pixel_at(in_pixels(ImGui::GetIO().MousePos)))
    return std::nullopt;
  return pointed_view(workspace.picture.shown()->scene, pointer_in_image(placement));
}

}  // namespace isolens::gui
