#include "gui/tools/point_marks.h"

#include "gui/tools/handles.h"
#include "gui/widgets/theme.h"

namespace isolens::gui {

namespace {

void draw_marks(std::span<const ImVec2> places, const Area& area, bool are_joined) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.PushClipRect(area.corner, area.corner + area.size, true);
  for (size_t i = 0; i < places.size(); ++i) {
    const bool is_last = i + 1 == places.size();
    // The last line follows the pointer.
    if (are_joined && (!is_last || ImGui::IsMouseHoveringRect(area.corner, area.corner + area.size)))
      canvas.AddLine(places[i], is_last ? ImGui::GetIO().MousePos : places[i + 1], colours::accent,
                     px(3) / 2);
    canvas.AddCircleFilled(places[i], px(5), colours::backdrop);
    canvas.AddCircleFilled(places[i], px(4), colours::accent);
  }
  canvas.PopClipRect();
}

}  // namespace

void draw_point_marks(const Workspace& workspace, std::span<const glm::dvec3> points, bool are_joined) {
  const Placement placement = picture_placement(workspace);
  if (points.empty() || placement.whole.empty()) return;
  draw_handles(workspace, [&](const HandleView& shown) {
    std::vector<ImVec2> places;
    for (const glm::dvec3& point : points) {
      if (const auto place = shown.place_of(point)) places.push_back(*place);
    }
    draw_marks(places, shown.area(), are_joined);
  });
  for (const SliceView& view : slice_views(workspace.picture.shown()->scene)) {
    std::vector<ImVec2> places;
    for (const glm::dvec3& point : points) {
      if (const glm::dvec3 seen = view.project(point); std::abs(seen.z) <= 0.5)
        places.push_back(in_window(placement, seen));
    }
    draw_marks(places, area_in_window(placement, view.rect), are_joined);
  }
}

}  // namespace isolens::gui
