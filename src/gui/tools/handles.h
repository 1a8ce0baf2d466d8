// What the crop box and the clip plane share: lines in the view, and knobs to drag. They are no part of the
// picture.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "gui/window/picture_points.h"
#include "scene/views/framing.h"

namespace isolens::gui {

inline constexpr float knob_radius = 7;
inline constexpr ImU32 rim_colour = IM_COL32(0, 0, 0, 110);

enum class Grip : uint8_t { none, hovered, taken, dragged };

/// Maps between the world and the window, as the first view of the picture on the screen does.
class HandleView {
 public:
  HandleView(const Scene& scene, const Placement& placement);

  const Area& area() const { return area_; }
  const CameraPose& view() const { return framing_.view(); }
  Ray pointer_ray() const { return framing_.ray_through(pointer_in_image(placement_)); }
  double units_per_point() const { return 2 * view().half_extent / std::min(area_.size.x, area_.size.y); }

  /// Returns nothing for a point behind the eye.
  std::optional<ImVec2> place_of(const glm::dvec3& world) const;
  bool shows(const glm::dvec3& world) const;
  /// Calls `draw` for each part of the view that no other view covers, with its drawing clipped to that part.
  void draw_uncovered(const std::function<void()>& draw) const;
  void draw_edge(glm::dvec3 from, glm::dvec3 to, ImU32 colour) const;
  void draw_line(ImVec2 from, ImVec2 to, ImU32 colour) const;

  /// Takes the input of a knob. Where two overlap, the first has the pointer.
  Grip knob(const std::string& name, ImVec2 centre, float radius, std::string_view help) const;
  void draw_knob(ImVec2 centre, ImU32 colour, Grip grip) const;

 private:
  bool is_uncovered(ImVec2 place) const;

  Framing framing_;
  Placement placement_;
  Area area_;
  std::vector<Area> uncovered_;
};

/// Calls `draw` with its drawing clipped to the view, unless there is no picture yet.
void draw_handles(const Workspace& workspace, const std::function<void(const HandleView&)>& draw);

/// A drag along a line in the world.
class Slide {
 public:
  Slide() = default;
  Slide(const HandleView& shown, const glm::dvec3& point, const glm::dvec3& direction)
      : point_(point), direction_(direction), ray_(shown.pointer_ray()), height_(ImGui::GetIO().MousePos.y) {}

  const glm::dvec3& start() const { return point_; }

  /// Returns how far it has gone, in multiples of the direction. Along the line of sight, upward pushes away.
  double travel(const HandleView& shown) const;

 private:
  glm::dvec3 point_{}, direction_{};
  Ray ray_{};
  float height_ = 0;
};

}  // namespace isolens::gui
