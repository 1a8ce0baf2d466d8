// The section for the volumes that lie over the slices in colour.
#include <fmt/format.h>

#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/widgets/colour_map_control.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {

namespace {

void draw_heat_range(HeatMap& heat, const Statistics& values, const std::string& suffix, Notices& notices) {
  const double reach = round_to_digits(std::max(std::abs(values.min), std::abs(values.max)), 3).value_or(1);
  const SliderScale scale{.min = heat.range.x < 0 ? -reach : 0, .max = reach > 0 ? reach : 1};
  for (int end = 0; end < 2; ++end) {
    const auto value = slider_row(
        {(end == 0 ? "Threshold" : "Peak") + suffix, scene_field("overlay-range").help, scale, true},
        heat.range[end], notices);
    if (value && std::isnormal(*value - heat.range[1 - end])) heat.range[end] = *value;
  }
}

/// Returns whether it is to be removed.
bool draw_heat_map(Workspace& workspace, HeatMap& heat, const std::string& suffix) {
  const Volume& volume = *workspace.session.scene.volume(heat.source);
  Notices& notices = workspace.chrome.notices;
  checkbox(("Shown" + suffix).c_str(), heat.visible, scene_field("overlay-visible").help);
  ImGui::SameLine();
  text(elided(printable(volume.name), rest_of_row() - px(64)), colours::muted);
  align_right(text_width("Remove"));
  if (text_link("Remove", "Remove heat map" + suffix, "Takes it off the slices.")) return true;
  if (!heat.visible) return false;

  const Statistics values = volume.known_statistics();
  draw_heat_range(heat, values, suffix, notices);
  heat.strength =
      slider_row({"Strength" + suffix, scene_field("overlay-opacity").help}, heat.strength, notices)
          .value_or(heat.strength);
  start_row("Map");
  colour_map_control(("Heat colours" + suffix).c_str(), heat.map, scene_field("overlay-map").help);
  checkbox(("Colour bar" + suffix).c_str(), heat.bar, scene_field("overlay-bar").help);
  if (values.min >= 0 || heat.range.x <= 0) return false;
  ImGui::SameLine(0, px(20));
  checkbox(("Negative too" + suffix).c_str(), heat.shows_negative, scene_field("overlay-negative").help);
  return false;
}

void draw_heat_maps(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  if (!shows_slices(scene) && text_link("Show the slices that it lies on", "Show the slices"))
    scene.view().slices.shown = true;
  for (size_t index = 0; index < scene.heat_maps().size(); ++index) {
    if (index > 0) ImGui::Separator();
    HeatMap& heat = scene.heat_maps()[index];
    if (draw_heat_map(workspace, heat, index == 0 ? "" : fmt::format(" {}", index + 1)))
      return remove_item(scene, heat.id);
  }
}

}  // namespace

Panel heat_maps_panel() {
  return {.place = Place::section,
          .title = "Heat map",
          .draw = draw_heat_maps,
          .applies = [](const Scene& scene) { return !scene.heat_maps().empty(); }};
}

}  // namespace isolens::gui
