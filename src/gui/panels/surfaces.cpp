#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gui/panel_list.h"
#include "gui/ui/value_controls.h"
#include "gui/ui/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

SliderScale scale_for(const Surface& surface, const Volume& volume) {
  const Statistics& values = volume.overall_statistics;
  if (surface.inside == Inside::label) return {.min = values.min, .max = values.max, .whole_numbers = true};
  return level_scale(values.min, values.max, volume.suggested_surfaces.front().level);
}

void draw_inside_choice(Surface& surface) {
  constexpr std::array labels{"Above", "Below", "Equal to"};
  constexpr std::array notes{"encloses higher values", "encloses lower values", "encloses one label"};
  const auto current = static_cast<size_t>(surface.inside);
  if (!begin_dropdown(labels[current], px(92), scene_field("inside").help)) return;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (!menu_row(labels[i], notes[i], i == current)) continue;
    surface.inside = static_cast<Inside>(i);
    if (surface.inside == Inside::label) surface.level = std::round(surface.level);
  }
  ImGui::EndPopup();
}

void draw_surface(Workspace& workspace, size_t index) {
  Surface& surface = workspace.scene.surfaces[index];
  const std::string number = index == 0 ? "" : fmt::format(" {}", index + 1);
  const std::string_view help = scene_field("level").help;
  const ValueControl control{.name = "Level" + number,
                             .help = help.substr(0, help.find('.') + 1),  // The rest is about the flag.
                             .scale = scale_for(surface, *workspace.scene.volumes[surface.volume]),
                             .is_unbounded = true,
                             .colour = to_imgui(surface.colour)};

  ImGui::AlignTextToFramePadding();
  row_label(control.name, control.help);
  draw_inside_choice(surface);
  ImGui::SameLine();
  const float field_width =
      ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
  surface.level =
      number_field(control, surface.level, field_width, workspace.notices).value_or(surface.level);

  ImGui::SameLine();
  std::array<Colour, 6> palette{};
  for (size_t i = 0; i < palette.size(); ++i) palette[i] = default_surface_colour(i);
  colour_control(("Colour" + number).c_str(), surface.colour, palette, "The surface's colour.");

  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(4));
  surface.level = slider(control, surface.level, ImGui::GetContentRegionAvail().x).value_or(surface.level);
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(2));
}

void draw(Workspace& workspace) {
  Scene& scene = workspace.scene;
  for (size_t i = 0; i < scene.surfaces.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    draw_surface(workspace, i);
    ImGui::PopID();
  }

  constexpr std::array modes{"Surface", "Vertices", "Both"};
  if (const auto mode = segmented(modes, static_cast<size_t>(scene.mode), scene_field("mode").help)) {
    scene.mode = static_cast<DrawMode>(*mode);
  }
  if (scene.mode == DrawMode::surface) return;
  const SceneField& radius = scene_field("point-radius");
  const ValueControl control{"Radius", radius.help, {.min = radius.min, .max = radius.max, .knee = 1}};
  scene.point_radius =
      slider_row(control, scene.point_radius, workspace.notices).value_or(scene.point_radius);
}

}  // namespace

Panel surfaces_panel() { return {Place::section, "Isosurface", draw}; }

}  // namespace isolens::gui
