// Clicks in the viewport that choose a piece or an end of the ruler. A drag still moves the camera.
#include <algorithm>
#include <deque>
#include <memory>

#include "gui/panel_list.h"
#include "gui/widgets/theme.h"
#include "gui/window/layout.h"
#include "gui/workspace.h"
#include "scene/views/framing.h"

namespace isolens::gui {
namespace {

constexpr std::string_view topic = "picking";
/// A press that strays further is a drag.
constexpr float click_reach = 4;

/// The surface by itself, so that a click passes through whatever hides it.
Scene with_only(Scene scene, size_t surface) {
  for (size_t other = 0; other < scene.surfaces.size(); ++other)
    scene.surfaces[other].visible &= other == surface;
  scene.atoms = false;
  scene.slices.in_3d = Axes::none;
  return scene;
}

/// Nothing beside the image, and over the slice views.
std::optional<glm::ivec2> pixel_under_pointer(const Workspace& workspace) {
  const auto& shown = workspace.picture.shown();
  if (!shown || shown->scene.volumes != workspace.scene.volumes) return std::nullopt;
  const ImVec2 point = ImGui::GetIO().MousePos * ImGui::GetIO().DisplayFramebufferScale;
  const auto pixel = picture_placement(workspace).pixel_at({point.x, point.y});
  if (!pixel || view_rect(shown->scene).overlap({pixel->x, pixel->y, pixel->x + 1, pixel->y + 1}).empty())
    return std::nullopt;
  return pixel;
}

class Picking {
 public:
  void follow(Workspace& workspace) {
    for (; !picks_.empty() && is_ready(picks_.front().point); picks_.pop_front())
      take(workspace, picks_.front());
    if (workspace.tool != Tool::pick_piece && workspace.tool != Tool::ruler) return;
    const auto pixel = pixel_under_pointer(workspace);
    const bool is_over = pixel && ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    if (is_over) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) is_pressed_ = is_over;
    if (!ImGui::IsMouseReleased(ImGuiMouseButton_Left) || !std::exchange(is_pressed_, false) || !pixel)
      return;
    // In a slow frame the last move and the release arrive together, and only the release shows how far it
    // went.
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 moved = io.MousePos - io.MouseClickedPos[ImGuiMouseButton_Left];
    const float strayed =
        std::max(io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left], moved.x * moved.x + moved.y * moved.y);
    if (strayed > px(click_reach) * px(click_reach)) return;

    const Scene& shown = workspace.picture.shown()->scene;
    auto point = workspace.picture.worker().submit(
        [scene = workspace.tool == Tool::ruler ? shown : with_only(shown, workspace.selected()),
         at = *pixel](Pipeline& pipeline) { return pipeline.pick(scene, at); });
    picks_.push_back({workspace.tool, workspace.selected(), std::move(point), workspace.jobs.start()});
  }

 private:
  struct Pick {
    Tool tool;
    size_t surface;
    std::future<std::optional<glm::dvec3>> point;
    JobToken token;
  };

  static void take(Workspace& workspace, Pick& pick) {
    std::optional<glm::dvec3> point;
    try {
      point = pick.point.get();
    } catch (const std::exception& error) {
      workspace.notices.post(Notice::Kind::error, topic, "Nothing could be picked", cause_of(error));
      return;
    }
    Scene& scene = workspace.scene;
    if (pick.tool != workspace.tool || pick.surface >= scene.surfaces.size()) return;
    if (!point) {
      workspace.notices.post(Notice::Kind::hint, topic, "Nothing is there",
                             pick.tool == Tool::ruler ? "Click on a surface, or press Esc."
                                                      : "Click on the selected surface, or press Esc.");
      return;
    }
    workspace.notices.dismiss(topic);
    workspace.redraws.redraw_until_settled();
    if (pick.tool == Tool::ruler) {
      // A ruler of no length waits for its other end.
      const bool is_second = scene.ruler && scene.ruler->from == scene.ruler->to;
      scene.ruler = Ruler{is_second ? scene.ruler->from : *point, *point};
      return;
    }
    PieceFilter& filter = scene.surfaces[pick.surface].pieces;
    filter = {filter.min_size, Keep::nearest, *point};
    workspace.tool = Tool::none;
  }

  bool is_pressed_ = false;
  std::deque<Pick> picks_;
};

}  // namespace

Panel picking_panel() {
  return {Place::viewport, "Picking",
          [picking = std::make_shared<Picking>()](Workspace& workspace) { picking->follow(workspace); }};
}

}  // namespace isolens::gui
