// The section for the volumes that lie over the slices in colour.
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/widgets/colour_map_control.h"
#include "gui/widgets/field_rows.h"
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
  if (values.min < 0 && heat.range.x > 0) {
    ImGui::SameLine(0, px(20));
    checkbox(("Negative too" + suffix).c_str(), heat.shows_negative, scene_field("overlay-negative").help);
  }
  if (!heat.bar) return false;
  start_field_row("Bar's title", "overlay-title");
  scene_text_field("Heat title" + suffix, heat.name, rest_of_row(), "such as t value");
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

/// The section lies far down the panel, so it scrolls into view when a heat map is added.
class HeatMaps {
 public:
  void follow_jobs(const Workspace& workspace) {
    if (!workspace.session.has_volume()) return;
    const Scene& scene = workspace.session.scene;
    const bool has_more = std::exchange(count_, scene.heat_maps().size()) < scene.heat_maps().size();
    is_new_ = has_more && first_volume_.lock() == scene.first_volume();
    first_volume_ = scene.first_volume();
  }

  void draw(Workspace& workspace) const {
    draw_heat_maps(workspace);
    if (is_new_) bring_into_view(ImGui::GetCursorPosY());
  }

 private:
  std::weak_ptr<const Volume> first_volume_;
  size_t count_ = 0;
  bool is_new_ = false;
};

}  // namespace

Panel heat_maps_panel() {
  Panel panel = make_panel<HeatMaps>(Place::section, "Heat map");
  panel.applies = [](const Scene& scene) { return !scene.heat_maps().empty(); };
  return panel;
}

}  // namespace isolens::gui
