#include "gui/panels/inside/layout_controls.h"

#include "base/main_axis.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/range_row.h"
#include "gui/widgets/widgets.h"
#include "scene/fields/field_table.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {

namespace {

void draw_plane_choice(Scene& scene) {
  const bool is_medical = scene.volume(scene.slices().source)->is_lps;
  constexpr auto letters = std::to_array<Choice<SliceAxis>>(
      {{SliceAxis::axial, "Across z"}, {SliceAxis::coronal, "Across y"}, {SliceAxis::sagittal, "Across x"}});
  SliceAxis& axis = scene.view().slices.axis;
  const std::string_view help = scene_field("slice-axis").help;
  ImGui::PushID("plane");
  axis = (is_medical ? segmented_choice(enum_table<SliceAxis>, axis, help)
                     : segmented_choice(letters, axis, help))
             .value_or(axis);
  ImGui::PopID();
}

void draw_mosaic(SlicePanel& panel, Notices& notices) {
  const SceneField& count = scene_field("mosaic-slices");
  const ValueControl tiles{
      "Tiles", count.help, {.min = count.min, .max = count.max, .knee = 16, .whole_numbers = true}};
  if (const auto chosen = slider_row(tiles, panel.mosaic_count, notices))
    panel.mosaic_count = static_cast<int>(*chosen);
  const ValueControl span{"Mosaic",
                          "The first and the last slice, in percent of the way through the volume.",
                          {.max = 100, .whole_numbers = true}};
  const glm::dvec2 percent = glm::round(panel.mosaic_span * 100.0);
  if (const auto moved = range_row("%", span, {percent.x, percent.y}, notices))
    panel.mosaic_span[moved->side] = moved->value / 100;
}

void draw_marks_choice(Scene& scene, float width) {
  if (!begin_dropdown("Marks", width, "What is drawn over the slices.")) return;
  SlicePanel& panel = scene.view().slices;
  if (panel.layout != SliceLayout::mosaic)
    checkbox("Crosshair", panel.shows_crosshair, scene_field("crosshair").help);
  if (!scene.surfaces().empty()) checkbox("Contours", panel.shows_contours, scene_field("contours").help);
  checkbox("The window's numbers", panel.shows_window, scene_field("window-numbers").help);
  checkbox("Positions", panel.shows_positions, "Each slice states its position, beside its number.");
  if (panel.layout == SliceLayout::strip)
    checkbox("On the picture's background", panel.takes_background, scene_field("strip-background").help);
  ImGui::EndPopup();
}

}  // namespace

void draw_layout_controls(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  SlicePanel& panel = scene.view().slices;
  if (const auto layout =
          segmented_choice(std::span(enum_table<SliceLayout>).subspan(1), panel.layout,
                           "How the slices are laid out. A double click on one maximises it.")) {
    panel.layout = *layout;
    workspace.chrome.layout_to_restore.reset();
  }
  if (!has_camera_view(scene.view())) draw_plane_choice(scene);
  if (panel.layout == SliceLayout::mosaic) draw_mosaic(panel, workspace.chrome.notices);
  const float width = shared_width(2);
  draw_marks_choice(scene, width);
  ImGui::SameLine();
  if (button("Heat map…", width,
             "Lay another volume over the slices, in colour where it passes a threshold."))
    run_command(workspace, "Add a heat map");
  if (!scene.clip_plane ||
      !checkbox("Slice along the clip plane", panel.follows_clip, scene_field("slice-on-clip").help))
    return;
  // It takes the place of the slice that it is most like.
  panel.axis = static_cast<SliceAxis>(main_axis_of(glm::dvec3(*scene.clip_plane)));
}

}  // namespace isolens::gui
