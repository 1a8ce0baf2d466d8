// The crop box and the clip plane in the view, with knobs to drag. They are no part of the picture.
#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "gui/panel_list.h"
#include "gui/tools/cuts.h"
#include "gui/tools/picture_points.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

constexpr float knob_radius = 7;
/// The tilt ring stays free around the slide knob when the plane faces the camera.
constexpr float ring_radius = 13;
constexpr float arm_length = 80;
constexpr ImU32 rim_colour = IM_COL32(0, 0, 0, 110);
constexpr ImU32 edge_colour = IM_COL32(0xe9, 0xec, 0xf2, 0xb0);

/// The world, as the picture that is up shows it.
class Stage {
 public:
  Stage(const Scene& shown, const Placement& placement)
      : framing_(shown), placement_(placement), area_(area_in_window(placement, view_rect(shown))) {}

  const Area& area() const { return area_; }
  const View& view() const { return framing_.view(); }
  Ray pointer_ray() const { return framing_.ray_through(pointer_in_image(placement_)); }
  double units_per_point() const { return 2 * view().half_extent / std::min(area_.size.x, area_.size.y); }

  std::optional<ImVec2> place_of(const glm::dvec3& world) const {
    const auto point = framing_.image_point(world);
    return point ? std::optional(in_window(placement_, *point)) : std::nullopt;
  }

  bool shows(const glm::dvec3& world) const {
    const auto place = place_of(world);
    return place && ImRect(area_.corner, area_.corner + area_.size).Contains(*place);
  }

  void draw_edge(glm::dvec3 from, glm::dvec3 to, ImU32 colour) const {
    if (!place_of(from)) std::swap(from, to);
    if (!place_of(from)) return;
    // An edge that passes the eye is drawn as far as it can be seen.
    for (int tries = 0; tries < 64 && !place_of(to); ++tries) to += (from - to) / 4.0;
    if (const auto end = place_of(to)) draw_line(*place_of(from), *end, colour);
  }

  static void draw_line(ImVec2 from, ImVec2 to, ImU32 colour) {
    ImGui::GetWindowDrawList()->AddLine(from, to, rim_colour, px(3));
    ImGui::GetWindowDrawList()->AddLine(from, to, colour, px(3) / 2);
  }

 private:
  Framing framing_;
  Placement placement_;
  Area area_;
};

enum class Grip : uint8_t { none, hovered, taken, dragged };

/// Where two overlap, the first has the pointer.
Grip knob(const std::string& name, ImVec2 centre, float radius, std::string_view help) {
  const ImVec2 half = px(radius + 2, radius + 2);
  ImGui::SetCursorScreenPos(centre - half);
  ImGui::InvisibleButton(name.c_str(), half * 2);
  report_control(name);
  if (ImGui::IsItemActivated()) return Grip::taken;
  // In a slow frame the last move and the release arrive together.
  if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && ImGui::IsMousePosValid())
    return ImGui::GetIO().MouseDelta == ImVec2() ? Grip::hovered : Grip::dragged;
  if (ImGui::GetHoveredID() != ImGui::GetItemID()) return Grip::none;
  tooltip(help);
  return Grip::hovered;
}

void draw_knob(ImVec2 centre, ImU32 colour, Grip grip) {
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  if (grip != Grip::none)
    canvas.AddCircleFilled(centre, px(knob_radius + 5), ImGui::GetColorU32(colour, 0.4F));
  canvas.AddCircleFilled(centre, px(knob_radius + 1), colours::backdrop);
  canvas.AddCircleFilled(centre, px(knob_radius), colour);
}

/// A drag along a line in the world.
class Slide {
 public:
  Slide() = default;
  Slide(const Stage& stage, const glm::dvec3& point, const glm::dvec3& direction)
      : point_(point), direction_(direction), ray_(stage.pointer_ray()), height_(ImGui::GetIO().MousePos.y) {}

  const glm::dvec3& start() const { return point_; }

  /// In multiples of the direction. Along the line of sight, upward pushes away.
  double travel(const Stage& stage) const {
    constexpr double end_on = 0.97;
    const double length = glm::length(direction_);
    const double facing = glm::dot(direction_, ray_.direction) / length;
    if (std::abs(facing) > end_on)
      return (height_ - ImGui::GetIO().MousePos.y) * stage.units_per_point() / std::copysign(length, facing);
    const double travel =
        nearest_along(point_, direction_, stage.pointer_ray()) - nearest_along(point_, direction_, ray_);
    return std::isfinite(travel) ? travel : 0;
  }

 private:
  glm::dvec3 point_{}, direction_{};
  Ray ray_{};
  float height_ = 0;
};

class CropHandles {
 public:
  void draw(Scene& scene, size_t surface, const Stage& stage) {
    const Volume& volume = *scene.volumes[scene.surfaces[surface].volume];
    const VoxelBox box = crop_of(scene, surface);
    for (const auto& [from, to] : box_edges(box, volume)) stage.draw_edge(from, to, edge_colour);

    std::vector<Face> faces = faces_of(box, volume, stage);
    for (Face& face : faces) {
      const int axis = face.named.axis;
      face.grip = knob(fmt::format("Crop {} {}", "xyz"[axis], face.side == 0 ? "first" : "last"), face.place,
                       knob_radius, "Drag to move this face of the crop box.");
      if (face.grip == Grip::taken) {
        slide_ = Slide(stage, face.centre, volume.index_to_world[axis]);
        voxel_at_press_ = box[face.side][axis];
      }
      if (face.grip == Grip::dragged)
        move_crop_face(scene, surface, axis, face.side, voxel_at_press_ + slide_.travel(stage));
    }
    std::ranges::reverse(faces);
    for (const Face& face : faces)
      draw_knob(face.place, ImGui::GetColorU32(to_imgui(face.named.colour), face.is_behind ? 0.55F : 1),
                face.grip);
  }

 private:
  struct Face {
    NamedAxis named;
    int side;
    glm::dvec3 centre;
    ImVec2 place;
    bool is_behind;
    Grip grip = Grip::none;
  };

  /// The nearest first.
  static std::vector<Face> faces_of(const VoxelBox& box, const Volume& volume, const Stage& stage) {
    const glm::dvec3 middle = glm::dvec3(box[0] + box[1]) / 2.0;
    const auto depth_of = [&](const glm::dvec3& point) {
      return glm::dot(point - world_position(volume, middle), stage.view().forward);
    };
    std::vector<Face> faces;
    for (const NamedAxis& named : named_axes(volume)) {
      for (int side = 0; side < 2; ++side) {
        glm::dvec3 voxel = middle;
        voxel[named.axis] = box[side][named.axis];
        const glm::dvec3 centre = world_position(volume, voxel);
        if (const auto place = stage.place_of(centre))
          faces.push_back({named, side, centre, *place, depth_of(centre) > stage.units_per_point()});
      }
    }
    std::ranges::stable_sort(faces, {}, [&](const Face& face) { return depth_of(face.centre); });
    return faces;
  }

  Slide slide_;
  int voxel_at_press_ = 0;
};

class ClipHandles {
 public:
  void draw(Scene& scene, size_t surface, const Stage& stage) {
    const glm::dvec3 centre = bounding_sphere(scene).centre;
    // The knob stays where a drag left it. Any other change, or leaving the view, brings it back to the
    // middle.
    const bool is_lost = !ImGui::IsAnyItemActive() && !stage.shows(cut_.point);
    if (is_lost || *scene.clip_plane != cut_.plane()) cut_ = Cut::of(*scene.clip_plane, stage.view().target);
    draw_outline(cut_outline(cut_, *scene.volumes[scene.surfaces[surface].volume]), stage);
    const auto place = stage.place_of(cut_.point);
    if (!place) return;

    const View& view = stage.view();
    const glm::vec3 seen(glm::dot(cut_.outward, view.right), -glm::dot(cut_.outward, view.up),
                         -glm::dot(cut_.outward, view.forward));
    const ImVec2 tip = *place + ImVec2(seen.x, seen.y) * px(arm_length);
    const Grip slid = knob("Slide the plane", *place, knob_radius, "Drag to slide the plane.");
    const Grip tilted = knob("Tilt the plane", tip, ring_radius, "Drag to tilt the plane.");
    if (slid == Grip::taken) slide_ = Slide(stage, cut_.point, cut_.outward);
    if (tilted == Grip::taken) arm_ = seen;
    if (slid == Grip::dragged) {
      const glm::dvec2 reach =
          reach_along(scene, cut_.outward) - glm::dot(slide_.start() - centre, cut_.outward);
      cut_.point = slide_.start() + cut_.outward * std::clamp(slide_.travel(stage), reach.x, reach.y);
    }
    if (tilted == Grip::dragged) tilt(view);
    if (slid == Grip::dragged || tilted == Grip::dragged) scene.clip_plane = cut_.plane();

    Stage::draw_line(*place, tip, colours::accent);
    ImDrawList& canvas = *ImGui::GetWindowDrawList();
    if (tilted != Grip::none)
      canvas.AddCircleFilled(tip, px(ring_radius), ImGui::GetColorU32(colours::warning, 0.4F));
    canvas.AddCircle(tip, px(ring_radius), rim_colour, 0, px(5));
    canvas.AddCircle(tip, px(ring_radius), colours::warning, 0, px(3));
    draw_knob(*place, colours::accent, slid);
  }

 private:
  static void draw_outline(const std::vector<glm::dvec3>& corners, const Stage& stage) {
    for (size_t i = 0; i < corners.size(); ++i)
      stage.draw_edge(corners[i], corners[(i + 1) % corners.size()], colours::accent);
  }

  /// The ring follows the pointer over a ball: over its near half, unless it was well behind.
  void tilt(const View& view) {
    const ImVec2 moved = ImGui::GetIO().MouseDelta / px(arm_length);
    arm_ += glm::dvec3(moved.x, moved.y, 0);
    const double toward_eye = std::sqrt(std::max(1 - arm_.x * arm_.x - arm_.y * arm_.y, 0.0));
    cut_.outward = glm::normalize(view.right * arm_.x - view.up * arm_.y -
                                  view.forward * (arm_.z < -0.1 ? -toward_eye : toward_eye));
  }

  /// At first it matches no plane.
  Cut cut_{.outward = glm::dvec3(0)};
  Slide slide_;
  /// To the right, down and toward the eye, in arms.
  glm::dvec3 arm_{};
};

class Handles {
 public:
  void operator()(Workspace& workspace) {
    Scene& scene = workspace.scene;
    if (workspace.tool == Tool::clip && !scene.clip_plane) workspace.tool = Tool::none;
    const auto& shown = workspace.picture.shown();
    const Placement placement = picture_placement(workspace);
    if ((workspace.tool != Tool::crop && workspace.tool != Tool::clip) || !shown || placement.whole.empty() ||
        scene.surfaces.empty())
      return;

    const Stage stage(shown->scene, placement);
    ImGui::PushClipRect(stage.area().corner, stage.area().corner + stage.area().size, true);
    if (workspace.tool == Tool::crop) {
      crop_.draw(scene, workspace.selected(), stage);
    } else {
      clip_.draw(scene, workspace.selected(), stage);
    }
    ImGui::PopClipRect();
  }

 private:
  CropHandles crop_;
  ClipHandles clip_;
};

}  // namespace

Panel handles_panel() { return {Place::viewport, "Handles", Handles()}; }

}  // namespace isolens::gui
