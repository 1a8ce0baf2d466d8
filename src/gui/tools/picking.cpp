#include "gui/tools/picking.h"

#include <algorithm>

#include "gui/widgets/theme.h"
#include "gui/window/picture_points.h"
#include "volume/positions.h"

namespace isolens::gui {
namespace {

constexpr std::string_view topic = "picking";
/// A press that strays further is a drag.
constexpr float click_reach = 4;

/// Returns nothing beside the image.
std::optional<glm::ivec2> pixel_under_pointer(const Workspace& workspace, PointPicker::Reach reach) {
  const auto& shown = workspace.picture.shown();
  if (!shown || shown->scene.sources != workspace.session.scene.sources) return std::nullopt;
  const std::optional<PointedView> view = view_under_pointer(workspace);
  if (!view || (view->is_on_slices && reach == PointPicker::Reach::camera_views)) return std::nullopt;
  return pointer_in_image(picture_placement(workspace));
}

}  // namespace

std::optional<glm::ivec2> PointPicker::follow(Workspace& workspace) {
  for (; !picks_.empty() && is_ready(picks_.front().point); picks_.pop_front())
    take(workspace, picks_.front());
  if (!workspace.chrome.tool.is(tool_)) return std::nullopt;
  const auto pixel = pixel_under_pointer(workspace, reach_);
  const bool is_over = pixel && ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
  if (is_over && !advice_.empty()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) is_pressed_ = is_over;
  if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left) || !std::exchange(is_pressed_, false) || !pixel)
    return std::nullopt;
  // In a slow frame the last move and the release arrive together, and only the release shows how far it
  // went.
  const ImGuiIO& io = ImGui::GetIO();
  const ImVec2 moved = io.MousePos - io.MouseClickedPos[ImGuiMouseButton_Left];
  const float strayed =
      std::max(io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left], moved.x * moved.x + moved.y * moved.y);
  return strayed > px(click_reach) * px(click_reach) ? std::nullopt : pixel;
}

void PointPicker::pick(Workspace& workspace, Scene scene, glm::ivec2 pixel, Use use) {
  auto point = workspace.picture.worker().submit(
      [shown = std::move(scene), pixel](app::Engine& engine) -> std::optional<glm::dvec3> {
        const std::optional<PointedView> view = pointed_view(shown, glm::dvec2(pixel) + 0.5);
        if (!view || !view->is_on_slices) return engine.pipeline().pick(shown, pixel);
        const std::optional<SliceView> slice = slice_view_at(view->alone, view->point);
        return slice ? std::optional(world_at(*slice, view->point)) : std::nullopt;
      });
  picks_.push_back({std::move(point), std::move(use), workspace.jobs.running.start()});
}

void PointPicker::take(Workspace& workspace, Pick& pick) const {
  std::optional<glm::dvec3> point;
  try {
    point = pick.point.get();
  } catch (const std::exception& error) {
    workspace.chrome.notices.post(Notice::Kind::error, topic, "Nothing could be picked", cause_of(error));
    return;
  }
  if (!workspace.chrome.tool.is(tool_) || (!point && advice_.empty())) return;
  if (!point) return workspace.chrome.notices.post(Notice::Kind::hint, topic, "Nothing is there", advice_);
  workspace.chrome.notices.dismiss(topic);
  workspace.chrome.redraws.redraw_until_settled();
  pick.use(*point, workspace);
}

glm::dvec3 tidied_point(const Scene& scene, const glm::dvec3& point) {
  const double scale =
      std::pow(10, 3 - std::floor(std::log10(smallest_spacing(*scene.volume(scene.first_grid())))));
  return glm::round(point * scale) / scale + 0.0;
}

}  // namespace isolens::gui
