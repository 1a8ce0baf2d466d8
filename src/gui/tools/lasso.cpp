// A drag draws an outline, in 3D or on a slice, and all that lies behind it is cut away or kept.
#include <utility>
#include "gui/panel.h"
#include "gui/tools/handles.h"
#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"
#include "gui/workspace.h"

namespace isolens::gui {

namespace {

/// The outline gets a point each time that the pointer has gone this far.
constexpr float lasso_step = 8;

/// `points` are in the view's picture. Few digits make a tidy command line, and move no point visibly.
LassoShape shape_seen_in(const PointedView& view, std::span<const glm::dvec2> points) {
  const Scene& scene = view.alone;
  const double scale =
      std::pow(10, 4 - std::floor(std::log10(bounding_sphere(scene).radius / scene.camera().zoom)));
  const auto tidied = [&](const glm::dvec3& point) { return glm::round(point * scale) / scale + 0.0; };
  LassoShape shape;
  if (view.is_on_slices) {
    if (const std::optional<SliceView> slice = slice_view_at(scene, view.point)) {
      for (const glm::dvec2& point : points) shape.outline.push_back(tidied(world_at(*slice, point)));
    }
    return shape;
  }
  const Framing framing(scene);
  const CameraPose& pose = framing.view();
  for (const glm::dvec2& point : points) {
    const auto [origin, direction] = framing.ray_through(point);
    shape.outline.push_back(tidied(origin + direction * (glm::dot(pose.target - origin, pose.forward) /
                                                         glm::dot(direction, pose.forward))));
  }
  if (!scene.camera().orthographic) shape.eye = tidied(pose.eye);
  return shape;
}

class LassoTool {
 public:
  void draw(Workspace& workspace) {
    const bool keeps = workspace.chrome.tool.is(lasso_keep_tool);
    const Placement placement = picture_placement(workspace);
    if ((!keeps && !workspace.chrome.tool.is(lasso_cut_tool)) || placement.whole.empty())
      return view_.reset();
    // The wheel and the other buttons still move the view.
    if (!view_ && !ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
      if (ImGui::IsWindowHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
      return;
    }
    ImGui::SetCursorScreenPos(viewport_area().corner);
    ImGui::InvisibleButton("lasso", viewport_area().size);
    if (ImGui::IsItemActivated()) {
      view_ = view_under_pointer(workspace);
      trace_.clear();
    }
    if (!view_) return;
    follow_pointer(placement);
    if (!ImGui::IsItemActive()) finish(workspace, *std::exchange(view_, std::nullopt), keeps);
  }

 private:
  void follow_pointer(const Placement& placement) {
    if (ImGui::IsMousePosValid() &&
        (trace_.empty() ||
         glm::distance(trace_.back(), pointer_in_image(placement)) * magnification_of(placement).x >=
             px(lasso_step)))
      trace_.push_back(pointer_in_image(placement));
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    for (const auto& [colour, width] : {std::pair(rim_colour, px(4)), std::pair(colours::accent, px(2))}) {
      for (const glm::dvec2& point : trace_) canvas.PathLineTo(in_window(placement, point));
      canvas.PathStroke(colour, ImDrawFlags_Closed, width);
    }
  }

  void finish(Workspace& workspace, const PointedView& view, bool keeps) {
    if (trace_.empty()) return;
    const glm::dvec2 offset = view.point - trace_.front();
    for (glm::dvec2& point : trace_) point += offset;
    LassoShape shape = shape_seen_in(view, trace_);
    shape.keeps_inside = keeps;
    if (!shape.normal()) {
      return workspace.chrome.notices.post(Notice::Kind::hint, "lasso", "That outline holds nothing",
                                           "Drag all the way around a region, or press Esc.");
    }
    workspace.chrome.notices.dismiss("lasso");
    workspace.session.scene.items.add(Lasso{.shape = std::move(shape)});
    workspace.chrome.tool.put_down();
  }

  /// The view in which the drag began, while it lasts.
  std::optional<PointedView> view_;
  std::vector<glm::dvec2> trace_;
};

}  // namespace

Panel lasso_panel() { return make_panel<LassoTool>(Place::viewport, "Lasso"); }

}  // namespace isolens::gui
