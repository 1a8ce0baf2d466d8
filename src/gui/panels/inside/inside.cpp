// The section that turns on the slices, the crop box and the clip plane.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "base/main_axis.h"
#include "gui/panel.h"
#include "gui/panels/inside/layout_controls.h"
#include "gui/panels/inside/slice_controls.h"
#include "gui/session/cuts.h"
#include "gui/session/rendering_edits.h"
#include "gui/tools/tool_button.h"
#include "gui/widgets/range_row.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

void draw_crop(Workspace& workspace, const CutTarget& target) {
  Scene& scene = workspace.session.scene;
  const Volume& volume = *scene.volume(target.source);
  for (const NamedAxis& named : named_axes(volume)) {
    const int axis = named.axis;
    const VoxelBox box = crop_of(scene, target);
    const ValueControl control{.name = fmt::format("Crop {}", "xyz"[axis]),
                               .help = "The first and the last voxel that are kept, counted from 0.",
                               .scale = {.min = 0, .max = volume.dims[axis] - 1.0, .whole_numbers = true},
                               .colour = to_imgui(named.colour)};
    std::string label = fmt::format("{}{}{}", named.low_end, volume.is_lps ? "–" : "", named.high_end);
    if (volume.is_lps && named.is_reversed) label = fmt::format("{}–{}", named.high_end, named.low_end);
    if (const auto moved =
            range_row(label, control, {1.0 * box[0][axis], 1.0 * box[1][axis]}, workspace.chrome.notices))
      move_crop_face(scene, target, axis, moved->side, moved->value);
  }
}

CameraPose view_of(const Scene& scene) { return place_camera(scene.camera(), bounding_sphere(scene)); }

/// A new cut goes through the slices' cursor while that is shown, and otherwise through the middle.
glm::dvec3 cut_origin(const Scene& scene) {
  return scene.view().slices.shown ? world_position(*scene.volume(scene.slices().source), slice_cursor(scene))
                                   : bounding_sphere(scene).centre;
}

/// The plane takes away the side that the camera is on.
glm::dvec4 plane_across(const Scene& scene, int world_axis) {
  glm::dvec3 outward(0);
  outward[world_axis] = view_of(scene).forward[world_axis] > 0 ? -1 : 1;
  return Cut{outward, cut_origin(scene)}.plane();
}

void draw_clip_choices(Scene& scene) {
  const bool is_medical = scene.first_volume()->is_lps;
  constexpr std::array<std::string_view, 3> planes{"A sagittal cut", "A coronal cut", "An axial cut"};
  constexpr std::array letters{"X", "Y", "Z"};
  const float width = shared_width(6);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string help =
        fmt::format("{} across the {} axis, through {}.", is_medical ? planes[axis] : "A cut", "xyz"[axis],
                    scene.view().slices.shown ? "the cursor" : "the middle");
    if (button(letters[axis], width, help)) scene.clip_plane = plane_across(scene, axis);
    ImGui::SameLine();
  }
  if (button("Face me", shared_width(2) + px(10), "Turn the plane to face the camera."))
    scene.clip_plane = Cut{-view_of(scene).forward, cut_origin(scene)}.plane();
  ImGui::SameLine();
  if (button("Flip", rest_of_row(), "Keep the other side.")) scene.clip_plane = 0.0 - *scene.clip_plane;
}

/// Rounds away the stray last digits that normalising a plane leaves.
double tidied(double value, double range) {
  const double scale = std::pow(10, 4 - std::ceil(std::log10(range)));
  return std::isfinite(scale) ? std::round(value * scale) / scale + 0.0 : value;
}

/// `azimuth` is remembered for a level plane, which does not show it.
void draw_clip_sliders(Workspace& workspace, double& azimuth) {
  Scene& scene = workspace.session.scene;
  const BoundingSphere bounds = bounding_sphere(scene);
  const Cut cut = Cut::of(*scene.clip_plane, bounds.centre);
  const glm::dvec2 reach = reach_along(scene, cut.outward);
  const double offset = glm::dot(cut.point - bounds.centre, cut.outward);
  // The sliders show the angles of a camera that would face the cut.
  if (cut.outward.x != 0 || cut.outward.y != 0)
    azimuth = glm::degrees(std::atan2(cut.outward.x, 0.0 - cut.outward.y));
  Camera facing{.azimuth = azimuth,
                .elevation = glm::degrees(std::asin(std::clamp(cut.outward.z, -1.0, 1.0)))};

  const auto moved = slider_row({"Offset",
                                 "The plane's distance from the middle, in world units. Less cuts deeper.",
                                 {.min = reach.x, .max = reach.y},
                                 true},
                                tidied(offset, bounds.radius), workspace.chrome.notices);
  const auto turned =
      slider_row({"Turn", "The angle of the cut about the z axis, in degrees.", {.min = -180, .max = 180}},
                 tidied(facing.azimuth, 180), workspace.chrome.notices);
  const auto tilted = slider_row({"Tilt", "How far the cut faces up, in degrees.", {.min = -90, .max = 90}},
                                 tidied(facing.elevation, 180), workspace.chrome.notices);
  if (!moved && !turned && !tilted) return;
  facing.azimuth = azimuth = turned.value_or(azimuth);
  facing.elevation = tilted.value_or(facing.elevation);
  const glm::dvec3 outward = moved ? cut.outward : -place_camera(facing, bounds).forward;
  scene.clip_plane = Cut{outward, bounds.centre + outward * moved.value_or(offset)}.plane();
}

/// The caps of nested surfaces lie in one plane, where an opaque outer one would cover the inner one.
bool cap_would_hide_a_surface(const Scene& scene) {
  return std::ranges::any_of(scene.surfaces(), [&](const Surface& outer) {
    return outer.visible && outer.opacity >= 1 && outer.inside != Inside::label &&
           std::ranges::any_of(scene.surfaces(), [&](const Surface& inner) {
             const bool is_deeper =
                 outer.inside == Inside::above ? inner.level > outer.level : inner.level < outer.level;
             return inner.visible && inner.source == outer.source && inner.inside == outer.inside &&
                    is_deeper;
           });
  });
}

void draw_removals(Workspace& workspace, const CutTarget& target) {
  Scene& scene = workspace.session.scene;
  const bool is_cropped = target.crop != kernels::CropBox{};
  const float width = shared_width(is_cropped && scene.clip_plane ? 2 : 1);
  if (is_cropped && button("Remove the crop", width, "Keep the whole volume again."))
    remove_crop(scene, target);
  if (!scene.clip_plane) return;
  if (is_cropped) ImGui::SameLine();
  if (button("Remove the plane", width, "Keep both of its sides again.")) scene.clip_plane.reset();
}

class SeeInside {
 public:
  void draw(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    const std::optional<CutTarget> target = cut_target(workspace.session);
    const float width = shared_width(!target ? 1 : what_is_shown(scene) == Shown::volume ? 3 : 4);
    if (toggle_button("Slices", scene.view().slices.shown, width, scene_field("slices").help)) {
      scene.view().slices.shown = !scene.view().slices.shown;
      workspace.chrome.layout_to_restore.reset();
    }
    if (target) draw_cuts(workspace, *target, width);
    if (scene.view().slices.shown) draw_layout_controls(workspace);
    // The slices' window also serves the caps, which go with the surfaces.
    const bool has_planes = scene.view().slices.shown || scene.slices().in_3d != Axes::none;
    if (shows_slices(scene) && (has_planes || what_is_shown(scene) != Shown::volume)) slices_.draw(workspace);
  }

 private:
  void draw_cuts(Workspace& workspace, const CutTarget& target, float button_width) {
    draw_switches(workspace, button_width);
    if (workspace.chrome.tool.is(crop_tool)) draw_crop(workspace, target);
    if (workspace.chrome.tool.is(clip_tool) && workspace.session.scene.clip_plane) {
      draw_clip_choices(workspace.session.scene);
      draw_clip_sliders(workspace, azimuth_);
    }
    Scene& scene = workspace.session.scene;
    // Only a scene from a file has this off, and it is offered there.
    if (scene.clip_plane && !scene.clean_cuts &&
        text_link("Make the cut clean", "Clean cuts", scene_field("clean-cuts").help))
      scene.clean_cuts = true;
    const bool is_cut = scene.clip_plane || target.crop != kernels::CropBox{};
    if (scene.cap && surface_to_edit(workspace.session) && (is_cut || scene.cap_voxels))
      checkbox("Show the voxels on the caps", scene.cap_voxels, scene_field("cap-voxels").help);
    draw_removals(workspace, target);
  }

  void draw_switches(Workspace& workspace, float width) {
    Scene& scene = workspace.session.scene;
    ActiveTool& tool = workspace.chrome.tool;
    ImGui::SameLine();
    tool_button("Crop", tool, crop_tool, width,
                "Show a box whose faces cut the volume. The crop stays when the box is hidden.");
    ImGui::SameLine();
    if (tool_button("Clip", tool, clip_tool, width,
                    "Cut with a plane that slides and tilts. The cut stays when the plane is hidden.") &&
        !scene.clip_plane) {
      scene.clip_plane = plane_across(scene, main_axis_of(view_of(scene).forward));
      scene.cap |= !has_chosen_caps_ && (scene.clean_cuts || !cap_would_hide_a_surface(scene));
    }
    if (what_is_shown(scene) == Shown::volume) return;
    ImGui::SameLine();
    has_chosen_caps_ |= checkbox("Caps", scene.cap, scene_field("cap").help);
  }

  bool has_chosen_caps_ = false;
  double azimuth_ = 0;
  SliceControls slices_;
};

}  // namespace

Panel inside_panel() { return about_voxels(make_panel<SeeInside>(Place::section, "See inside", false)); }

}  // namespace isolens::gui
