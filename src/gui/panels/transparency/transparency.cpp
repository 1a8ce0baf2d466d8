#include <algorithm>

#include "gui/panel.h"
#include "gui/panels/transparency/inspector.h"
#include "gui/panels/transparency/layer_controls.h"
#include "gui/session/rendering_edits.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {
namespace {

/// Sets every surface's opacity at once. Each surface's own slider is in the Isosurface section.
void draw_common_opacity(Workspace& workspace) {
  std::vector<Surface>& surfaces = workspace.session.scene.surfaces();
  if (surfaces.size() < 2) return;
  const double shown = surfaces[workspace.session.selected().value_or(0)].opacity;
  const bool are_alike = std::ranges::count(surfaces, shown, &Surface::opacity) == std::ssize(surfaces);
  const ValueControl control{.name = "All",
                             .help = "Give every surface this opacity.",
                             .colour = are_alike ? colours::accent : colours::faint};
  if (const auto opacity = slider_row(control, shown, workspace.chrome.notices)) {
    for (Surface& surface : surfaces) surface.opacity = *opacity;
  }
}

void draw_transparency_section(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  draw_common_opacity(workspace);

  const SceneField& softness = scene_field("softness");
  const ValueControl softness_control{
      "Softness", softness.help, {.min = softness.min, .max = softness.max, .knee = 4}};
  scene.softness =
      slider_row(softness_control, scene.softness, workspace.chrome.notices).value_or(scene.softness);

  draw_layer_controls(workspace);
}

}  // namespace

void draw_layer_controls(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const SceneField& layers = scene_field("layers");
  const ValueControl layers_control{
      .name = "Layers",
      .help = layers.help,
      .scale = {.min = layers.min, .max = layers.max, .knee = 8, .whole_numbers = true},
      .colour = scene.layers ? colours::accent : colours::faint};
  if (const auto count = slider_row(layers_control, layer_count(scene), workspace.chrome.notices))
    scene.layers = static_cast<int>(*count);
  if (scene.layers && button("Choose the layers automatically", rest_of_row())) scene.layers.reset();

  scene.compositor =
      segmented_choice(enum_table<Compositor>, scene.compositor, scene_field("compositor").help)
          .value_or(scene.compositor);
}

Panel transparency_panel() {
  const auto draw = [inspector = make_inspector(), is_inspecting = false](Workspace& workspace) mutable {
    draw_transparency_section(workspace);
    Inspection& inspection = workspace.session.scene.inspection;
    is_inspecting |= inspection != Inspection::none;
    if (checkbox("Inspect the layers", is_inspecting,
                 "Show the layers in false colours, and list them under the pointer."))
      inspection = Inspection::none;
    if (is_inspecting) inspector(workspace);
  };
  return about_voxels({Place::section, "Transparency", draw, false, {}, [](const Scene& scene) {
                         return what_is_shown(scene) != Shown::volume;
                       }});
}

}  // namespace isolens::gui
