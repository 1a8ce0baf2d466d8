#include <format>
#include <glm/geometric.hpp>

#include "core/type_name.h"
#include "gui/model/text.h"
#include "gui/panel_list.h"
#include "gui/ui/ui_report.h"
#include "gui/ui/value_controls.h"
#include "gui/ui/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

std::string symbol_of(const std::string& units) {
  if (units == "angstrom") return "Å";
  return units == "um" ? "µm" : printable(units);
}

std::string spacing_of(const Volume& volume) {
  if (!volume.has_geometry) return "unknown";
  const auto along = [&](int axis) {
    return format_number(glm::length(glm::dvec3(volume.index_to_world[axis])), 4);
  };
  if (along(0) == along(1) && along(1) == along(2)) return along(0) + " " + symbol_of(volume.units);
  return std::format("{} × {} × {} {}", along(0), along(1), along(2), symbol_of(volume.units));
}

void draw_fact(std::string_view label, const std::string& value, std::string_view help = {}) {
  row_label(label, help);
  single_line(value);
}

void draw_facts(const Volume& volume) {
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
  draw_fact("Name", printable(volume.name), printable(volume.source + " (" + volume.format + ")"));
  draw_fact("Voxels", std::format("{} × {} × {}, {}", volume.dims.x, volume.dims.y, volume.dims.z,
                                  type_name(volume.type)));
  draw_fact("Spacing", spacing_of(volume));
  draw_fact("Range", format_range(volume.statistics), "Of the finite values in the first frame.");
  ImGui::PopStyleVar();
  report_value("volume", printable(volume.name));
}

void draw_warnings(const Volume& volume) {
  if (volume.warnings.empty()) return;
  row_label("Warning");
  std::string all;
  for (const std::string& warning : volume.warnings) all += (all.empty() ? "" : "\n\n") + printable(warning);
  const size_t count = volume.warnings.size();
  text(elided(count == 1 ? all : std::format("{} flaws; point here to read", count),
              ImGui::GetContentRegionAvail().x),
       colours::warning);
  tooltip(all);
}

void draw_frame_slider(Workspace& workspace, const Volume& volume) {
  std::vector<Surface>& surfaces = workspace.scene.surfaces;
  if (volume.frames < 2 || surfaces.empty()) return;
  const ValueControl control{
      "Frame", scene_field("frame").help, {.max = volume.frames - 1.0, .whole_numbers = true}};
  if (const auto frame = slider_row(control, surfaces.front().frame, workspace.notices)) {
    for (Surface& surface : surfaces) {
      if (surface.volume == 0) surface.frame = static_cast<int>(*frame);
    }
  }
}

void draw(Workspace& workspace) {
  const Volume& volume = *workspace.scene.volumes.front();
  draw_facts(volume);
  draw_warnings(volume);
  draw_frame_slider(workspace, volume);
}

}  // namespace

Panel volume_panel() { return {Place::section, "Volume", draw}; }

}  // namespace isolens::gui
