// The clip plane in the view, with a knob that slides it and a ring that tilts it.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "gui/panel.h"
#include "gui/session/cuts.h"
#include "gui/tools/handles.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// The tilt ring stays free around the slide knob when the plane faces the camera.
constexpr float ring_radius = 13;
constexpr float arm_length = 80;

class ClipHandles {
 public:
  void draw(Workspace& workspace) {
    Session& session = workspace.session;
    if (!workspace.chrome.tool.is(clip_tool)) return;
    const std::optional<CutTarget> target = cut_target(session);
    if (!session.scene.clip_plane || !target) return workspace.chrome.tool.put_down();
    draw_handles(workspace, [&](const HandleView& shown) { draw_plane(session.scene, *target, shown); });
  }

 private:
  void draw_plane(Scene& scene, const CutTarget& target, const HandleView& shown) {
    const glm::dvec3 centre = bounding_sphere(scene).centre;
    // The knob stays where a drag left it. Any other change, or leaving the view, brings it back to the
    // middle.
    const bool is_lost = !ImGui::IsAnyItemActive() && !shown.shows(cut_.point);
    if (is_lost || *scene.clip_plane != cut_.plane()) cut_ = Cut::of(*scene.clip_plane, shown.view().target);
    draw_outline(cut_outline(cut_, *scene.volume(target.source)), shown);
    const auto place = shown.place_of(cut_.point);
    if (!place) return;

    const CameraPose& view = shown.view();
    const glm::vec3 seen(glm::dot(cut_.outward, view.right), -glm::dot(cut_.outward, view.up),
                         -glm::dot(cut_.outward, view.forward));
    const ImVec2 tip = *place + ImVec2(seen.x, seen.y) * px(arm_length);
    const Grip slid = shown.knob("Slide the plane", *place, knob_radius, "Drag to slide the plane.");
    const Grip tilted = shown.knob("Tilt the plane", tip, ring_radius, "Drag to tilt the plane.");
    if (slid == Grip::taken) slide_ = Slide(shown, cut_.point, cut_.outward);
    if (tilted == Grip::taken) arm_ = seen;
    if (slid == Grip::dragged) {
      const glm::dvec2 reach =
          reach_along(scene, cut_.outward) - glm::dot(slide_.start() - centre, cut_.outward);
      cut_.point = slide_.start() + cut_.outward * std::clamp(slide_.travel(shown), reach.x, reach.y);
    }
    if (tilted == Grip::dragged) tilt(view);
    if (slid == Grip::dragged || tilted == Grip::dragged) scene.clip_plane = cut_.plane();

    shown.draw_line(*place, tip, colours::accent);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    shown.draw_uncovered([&] {
      if (tilted != Grip::none)
        canvas.AddCircleFilled(tip, px(ring_radius), ImGui::GetColorU32(colours::warning, 0.4F));
      canvas.AddCircle(tip, px(ring_radius), rim_colour, 0, px(5));
      canvas.AddCircle(tip, px(ring_radius), colours::warning, 0, px(3));
    });
    shown.draw_knob(*place, colours::accent, slid);
  }

  static void draw_outline(const std::vector<glm::dvec3>& corners, const HandleView& shown) {
    for (size_t i = 0; i < corners.size(); ++i)
      shown.draw_edge(corners[i], corners[(i + 1) % corners.size()], colours::accent);
  }

  /// The ring follows the pointer over a ball: over its near half, unless it was well behind.
  void tilt(const CameraPose& view) {
    // A ring that is only just behind the plane of the screen still counts as in front.
    constexpr double well_behind = -0.1;
    const ImVec2 moved = ImGui::GetIO().MouseDelta / px(arm_length);
    arm_ += glm::dvec3(moved.x, moved.y, 0);
    const double toward_eye = std::sqrt(std::max(1 - arm_.x * arm_.x - arm_.y * arm_.y, 0.0));
    cut_.outward = glm::normalize(view.right * arm_.x - view.up * arm_.y -
                                  view.forward * (arm_.z < well_behind ? -toward_eye : toward_eye));
  }

  /// At first it matches no plane.
  Cut cut_{.outward = glm::dvec3(0)};
  Slide slide_;
  /// The ring's offset to the right, down and toward the eye, in lengths of its arm.
  glm::dvec3 arm_{};
};

}  // namespace

Panel clip_handles_panel() { return make_panel<ClipHandles>(Place::viewport, "Clip handles"); }

}  // namespace isolens::gui
