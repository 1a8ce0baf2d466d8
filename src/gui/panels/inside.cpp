// The slices, the crop box and the clip plane.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <ranges>

#include "gui/panel_list.h"
#include "gui/tools/cuts.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/range_row.h"
#include "gui/widgets/text.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/scene_fields.h"
#include "scene/views/slice_navigation.h"
#include "volume/levels/typed_level.h"
#include "volume/slice_plane.h"

namespace isolens::gui {
namespace {

struct TissueWindow {
  const char* name;
  /// In Hounsfield units.
  double width, centre;
};

constexpr auto tissue_windows = std::to_array<TissueWindow>({{"Soft tissue", 400, 40},
                                                             {"Brain", 80, 40},
                                                             {"Liver", 150, 60},
                                                             {"Lung", 1500, -600},
                                                             {"Bone", 1800, 400}});

glm::dvec2 window_about(double centre, double width) { return {centre - width / 2, centre + width / 2}; }

bool toggle(const char* label, bool is_on, float width, std::string_view help) {
  return (is_on ? primary_button : button)(label, width, help);
}

void draw_volume_choice(Workspace& workspace) {
  Scene& scene = workspace.scene;
  if (scene.volumes.size() < 2) return;
  const auto name_of = [&](size_t index) { return printable(scene.volumes[index]->name); };
  ImGui::AlignTextToFramePadding();
  row_label("Volume");
  const auto chosen =
      choice_list("Sliced volume", name_of(scene.slices.volume), scene.volumes.size(), name_of,
                  scene.slices.volume, ImGui::GetContentRegionAvail().x, "The volume that is sliced.");
  if (!chosen) return;
  const glm::dvec3 place = world_position(*scene.volumes[scene.slices.volume], slice_cursor(scene));
  const Volume& volume = *scene.volumes[*chosen];
  scene.slices.volume = static_cast<int>(*chosen);
  scene.slices.cursor = nearest_voxel(volume, voxel_position(volume, place));
  scene.slices.window = first_window(volume, sliced_frame(scene));
  centre_slices_on_cursor(scene);
}

void draw_cursor(Workspace& workspace, const Volume& volume) {
  for (const NamedAxis& named : named_axes(volume) | std::views::reverse) {
    const ValueControl control{
        .name = fmt::format("{}{}", volume.is_lps ? "" : "Slice ", named.plane),
        .help = "The slice, counted from 0. The wheel over its view steps through them.",
        .scale = {.min = 0, .max = volume.dims[named.axis] - 1.0, .whole_numbers = true},
        .colour = to_imgui(named.colour)};
    if (const auto index = slider_row(control, slice_cursor(workspace.scene)[named.axis], workspace.notices))
      go_to_slice(workspace.scene, named.axis, *index);
  }
}

void draw_zoom(Workspace& workspace) {
  Scene& scene = workspace.scene;
  const SceneField& field = scene_field("slice-zoom");
  const ValueControl control{
      .name = "Zoom",
      .help =
          "Magnify the slices about the cursor. On a slice, Ctrl+wheel zooms, Shift+drag pans, and F shows "
          "all of it again.",
      .scale = {.min = field.min, .max = field.max, .knee = 0.1}};
  const double shown = std::round(scene.slices.zoom * 100) / 100;
  if (const auto zoom = slider_row(control, shown, workspace.notices)) {
    zoom_slices(scene, *zoom, slice_cursor(scene));
  }
}

/// `usual` is the volume's first window, about which the sliders have their range.
void draw_window(Workspace& workspace, const glm::dvec2& usual) {
  glm::dvec2& window = workspace.scene.slices.window;
  const double span = usual.y - usual.x;
  const double centre = (window.x + window.y) / 2;
  const ValueControl width_control{
      .name = "Window",
      .help = "The range of values from black to white. A right drag across a slice sets it too.",
      .scale = {.min = 0, .max = 3 * span, .knee = span / 8},
      .is_unbounded = true};
  if (const auto width = slider_row(width_control, window.y - window.x, workspace.notices))
    window = window_about(centre, *width);
  const ValueControl centre_control{
      .name = "Centre",
      .help = "The window's level: the value that is mid grey. A right drag up or down a slice sets it too.",
      .scale = {.min = usual.x - span / 4, .max = usual.y + span / 4},
      .is_unbounded = true};
  if (const auto level = slider_row(centre_control, centre, workspace.notices))
    window = window_about(*level, window.y - window.x);
}

void draw_window_presets(Scene& scene, const Volume& volume) {
  const auto offer = [&](const char* name, const glm::dvec2& window) {
    const std::string note = fmt::format("{} to {}", format_number(window.x, 4), format_number(window.y, 4));
    if (menu_row(name, note, window == scene.slices.window)) scene.slices.window = window;
  };
  offer("Automatic", first_window(volume, sliced_frame(scene)));
  offer("Whole range", {volume.overall_statistics.min, volume.overall_statistics.max});
  if (!is_in_hounsfield_units(volume)) return;
  ImGui::Separator();
  for (const TissueWindow& tissue : tissue_windows)
    offer(tissue.name, window_about(tissue.centre, tissue.width));
}

void draw_axes_choice(const char* label, Axes& axes, const Volume& volume, float width,
                      std::string_view help) {
  if (!begin_dropdown(label, width, help)) return;
  for (const NamedAxis& named : named_axes(volume) | std::views::reverse) {
    bool is_on = has_axis(axes, named.axis);
    if (checkbox(fmt::format("{} {}", named.plane, volume.is_lps ? "plane" : "axis").c_str(), is_on, help))
      axes = static_cast<Axes>(static_cast<int>(axes) ^ (1 << named.axis));
  }
  ImGui::EndPopup();
}

void draw_crop(Workspace& workspace) {
  Scene& scene = workspace.scene;
  const size_t surface = workspace.selected();
  const Volume& volume = *scene.volumes[scene.surfaces[surface].volume];
  for (const NamedAxis& named : named_axes(volume)) {
    const int axis = named.axis;
    const VoxelBox box = crop_of(scene, surface);
    const ValueControl control{.name = fmt::format("Crop {}", "xyz"[axis]),
                               .help = "The first and the last voxel that are kept, counted from 0.",
                               .scale = {.min = 0, .max = volume.dims[axis] - 1.0, .whole_numbers = true},
                               .colour = to_imgui(named.colour)};
    std::string label = fmt::format("{}{}{}", named.low_end, volume.is_lps ? "–" : "", named.high_end);
    if (volume.is_lps && named.is_reversed) label = fmt::format("{}–{}", named.high_end, named.low_end);
    if (const auto moved =
            range_row(label, control, {1.0 * box[0][axis], 1.0 * box[1][axis]}, workspace.notices))
      move_crop_face(scene, surface, axis, moved->side, moved->value);
  }
}

View view_of(const Scene& scene) { return place_camera(scene.camera, bounding_sphere(scene)); }

/// Through the slices' cursor while that is shown, and otherwise through the middle.
glm::dvec3 cut_origin(const Scene& scene) {
  return scene.slices.views ? world_position(*scene.volumes[scene.slices.volume], slice_cursor(scene))
                            : bounding_sphere(scene).centre;
}

/// It takes away the side that the camera is on.
glm::dvec4 plane_across(const Scene& scene, int world_axis) {
  glm::dvec3 outward(0);
  outward[world_axis] = view_of(scene).forward[world_axis] > 0 ? -1 : 1;
  return Cut{outward, cut_origin(scene)}.plane();
}

void draw_clip_choices(Scene& scene) {
  const bool is_medical = scene.volumes.front()->is_lps;
  constexpr std::array<std::string_view, 3> planes{"A sagittal cut", "A coronal cut", "An axial cut"};
  constexpr std::array letters{"X", "Y", "Z"};
  const float width = shared_width(6);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string help =
        fmt::format("{} across the {} axis, through {}.", is_medical ? planes[axis] : "A cut", "xyz"[axis],
                    scene.slices.views ? "the cursor" : "the middle");
    if (button(letters[axis], width, help)) scene.clip_plane = plane_across(scene, axis);
    ImGui::SameLine();
  }
  if (button("Face me", shared_width(2) + px(10), "Turn the plane to face the camera."))
    scene.clip_plane = Cut{-view_of(scene).forward, cut_origin(scene)}.plane();
  ImGui::SameLine();
  if (button("Flip", ImGui::GetContentRegionAvail().x, "Keep the other side."))
    scene.clip_plane = 0.0 - *scene.clip_plane;
}

/// Without the last digits, which normalising leaves.
double tidied(double value, double range) {
  const double scale = std::pow(10, 4 - std::ceil(std::log10(range)));
  return std::isfinite(scale) ? std::round(value * scale) / scale + 0.0 : value;
}

/// `azimuth` is remembered for a level plane, which does not show it.
void draw_clip_sliders(Workspace& workspace, double& azimuth) {
  Scene& scene = workspace.scene;
  const BoundingSphere bounds = bounding_sphere(scene);
  const Cut cut = Cut::of(*scene.clip_plane, bounds.centre);
  const glm::dvec2 reach = reach_along(scene, cut.outward);
  const double offset = glm::dot(cut.point - bounds.centre, cut.outward);
  // The angles of a camera that would face the cut.
  if (cut.outward.x != 0 || cut.outward.y != 0)
    azimuth = glm::degrees(std::atan2(cut.outward.x, 0.0 - cut.outward.y));
  Camera facing{.azimuth = azimuth,
                .elevation = glm::degrees(std::asin(std::clamp(cut.outward.z, -1.0, 1.0)))};

  const auto moved = slider_row({"Offset",
                                 "The plane's distance from the middle, in world units. Less cuts deeper.",
                                 {.min = reach.x, .max = reach.y},
                                 true},
                                tidied(offset, bounds.radius), workspace.notices);
  const auto turned =
      slider_row({"Turn", "The angle of the cut about the z axis, in degrees.", {.min = -180, .max = 180}},
                 tidied(facing.azimuth, 180), workspace.notices);
  const auto tilted = slider_row({"Tilt", "How far the cut faces up, in degrees.", {.min = -90, .max = 90}},
                                 tidied(facing.elevation, 180), workspace.notices);
  if (!moved && !turned && !tilted) return;
  facing.azimuth = azimuth = turned.value_or(azimuth);
  facing.elevation = tilted.value_or(facing.elevation);
  const glm::dvec3 outward = moved ? cut.outward : -place_camera(facing, bounds).forward;
  scene.clip_plane = Cut{outward, bounds.centre + outward * moved.value_or(offset)}.plane();
}

/// The caps of nested surfaces lie in one plane, where an opaque outer one would cover the inner one.
bool cap_would_hide_a_surface(const Scene& scene) {
  return std::ranges::any_of(scene.surfaces, [&](const Surface& outer) {
    return outer.visible && outer.opacity >= 1 && outer.inside != Inside::label &&
           std::ranges::any_of(scene.surfaces, [&](const Surface& inner) {
             const bool is_deeper =
                 outer.inside == Inside::above ? inner.level > outer.level : inner.level < outer.level;
             return inner.visible && inner.volume == outer.volume && inner.inside == outer.inside &&
                    is_deeper;
           });
  });
}

void draw_removals(Workspace& workspace) {
  Scene& scene = workspace.scene;
  const bool is_cropped = scene.surfaces[workspace.selected()].crop != kernels::CropBox{};
  const float width = shared_width(is_cropped && scene.clip_plane ? 2 : 1);
  if (is_cropped && button("Remove the crop", width, "Keep the whole volume again."))
    remove_crop(scene, workspace.selected());
  if (!scene.clip_plane) return;
  if (is_cropped) ImGui::SameLine();
  if (button("Remove the plane", width, "Keep both of its sides again.")) scene.clip_plane.reset();
}

class SeeInside {
 public:
  void operator()(Workspace& workspace) {
    if (workspace.scene.surfaces.empty()) return;
    draw_switches(workspace);
    if (workspace.tool == Tool::crop) draw_crop(workspace);
    if (workspace.tool == Tool::clip && workspace.scene.clip_plane) {
      draw_clip_choices(workspace.scene);
      draw_clip_sliders(workspace, azimuth_);
    }
    draw_removals(workspace);
    if (workspace.scene.slices.views || workspace.scene.slices.in_3d != Axes::none) draw_slices(workspace);
  }

 private:
  void draw_switches(Workspace& workspace) {
    Scene& scene = workspace.scene;
    const float width = shared_width(4);
    if (toggle("Slices", scene.slices.views, width, scene_field("slices").help))
      scene.slices.views = !scene.slices.views;
    const auto tool_button = [&](const char* label, Tool tool, std::string_view help) {
      ImGui::SameLine();
      const bool is_clicked = toggle(label, workspace.tool == tool, width, help);
      if (is_clicked) workspace.tool = workspace.tool == tool ? Tool::none : tool;
      return is_clicked && workspace.tool == tool;
    };
    tool_button("Crop", Tool::crop,
                "Show a box whose faces cut the volume. The crop stays when the box is hidden.");
    if (tool_button("Clip", Tool::clip,
                    "Cut with a plane that slides and tilts. The cut stays when the plane is hidden.") &&
        !scene.clip_plane) {
      const glm::dvec3 facing = glm::abs(view_of(scene).forward);
      scene.clip_plane = plane_across(
          scene, facing.z > std::max(facing.x, facing.y) ? 2 : static_cast<int>(facing.y > facing.x));
      // An open cut has a stepped rim once it is tilted.
      scene.cap |= !has_chosen_caps_ && !cap_would_hide_a_surface(scene);
    }
    ImGui::SameLine();
    has_chosen_caps_ |= checkbox("Caps", scene.cap, scene_field("cap").help);
  }

  void draw_slices(Workspace& workspace) {
    Scene& scene = workspace.scene;
    draw_volume_choice(workspace);
    const std::shared_ptr<const Volume>& volume = scene.volumes[scene.slices.volume];
    if (windowed_.lock() != volume) {
      windowed_ = volume;
      usual_window_ = first_window(*volume, 0);
    }
    draw_cursor(workspace, *volume);
    if (scene.slices.views) draw_zoom(workspace);
    draw_window(workspace, usual_window_);

    const float width = shared_width(3);
    if (begin_dropdown("Windows", width + px(8), "Usual windows, with those for the tissues of a CT scan.")) {
      draw_window_presets(scene, *volume);
      ImGui::EndPopup();
    }
    ImGui::SameLine();
    draw_axes_choice(
        "MIP", scene.slices.projected, *volume, shared_width(2),
        "A maximum-intensity projection: the greatest value along the axis, in place of a slice.");
    ImGui::SameLine();
    draw_axes_choice("In 3D", scene.slices.in_3d, *volume, ImGui::GetContentRegionAvail().x,
                     "Draw a slice among the surfaces too.");
  }

  bool has_chosen_caps_ = false;
  double azimuth_ = 0;
  std::weak_ptr<const Volume> windowed_;
  glm::dvec2 usual_window_{};
};

}  // namespace

Panel inside_panel() { return {Place::section, "See inside", SeeInside(), false}; }

}  // namespace isolens::gui
