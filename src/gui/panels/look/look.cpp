#include "gui/panel.h"
#include "gui/panels/look/colours.h"
#include "gui/session/rendering_edits.h"
#include "gui/session/session.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/field_rows.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {
namespace {

constexpr Colour white_page{0xff, 0xff, 0xff};

void draw_looks(Workspace& workspace) {
  Look& look = workspace.session.scene.look;
  std::optional<NamedLook> current;
  for (const auto& entry : enum_table<NamedLook>) {
    if (look_of(entry.value) == look) current = entry.value;
  }
  if (const auto chosen = segmented_choice(enum_table<NamedLook>, current, scene_field("look").help)) {
    look = look_of(*chosen);
    Colour& background = workspace.session.scene.background;
    if (chosen == NamedLook::paper && background == Scene().background) background = white_page;
  }
  field_slider("Occlusion", "occlusion", look.occlusion, workspace.chrome.notices);
  field_slider("Outlines", "silhouettes", look.silhouettes, workspace.chrome.notices);
  field_slider("Haze", "depth-cue", look.depth_cue, workspace.chrome.notices);
}

void draw_backgrounds(Scene& scene) {
  start_field_row("Behind", "background");
  const auto backgrounds = std::to_array<Choice<Colour>>(
      {{Scene().background, "Dark"}, {white_page, "White"}, {{0, 0, 0, 0}, "None"}});
  scene.background = segmented_choice(backgrounds, scene.background,
                                      "The background. With none, saved pictures are transparent.")
                         .value_or(scene.background);
}

void draw_light(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  start_field_row("Light", "light-turn");
  if (!begin_dropdown("Turn and brighten", rest_of_row(), "Turn the lights, or brighten them.")) return;
  ImGui::Dummy(px(280, 0));
  field_slider("Bright", "brightness", scene.light.brightness, workspace.chrome.notices, 2);
  field_slider("Ambient", "ambient", scene.look.ambient, workspace.chrome.notices);
  field_slider("Right", "light-turn", scene.light.turn.x, workspace.chrome.notices);
  field_slider("Up", "light-turn", scene.light.turn.y, workspace.chrome.notices);
  if (button("Usual light", rest_of_row())) scene.light = {};
  ImGui::EndPopup();
}

void draw_style(Scene& scene, Surface& surface) {
  constexpr auto styles = std::to_array<Choice<SurfaceStyle>>(
      {{SurfaceStyle::solid, "Solid"}, {SurfaceStyle::wire, "Wire mesh"}});
  start_field_row("Surface", "surface-style");
  if (const auto chosen =
          segmented_choice(styles, is_wire(scene, surface) ? SurfaceStyle::wire : SurfaceStyle::solid,
                           "How the selected surface is drawn."))
    surface.style = *chosen;
}

void draw_atoms(Scene& scene) {
  const SceneSource* const atoms = atoms_source(scene, scene.model());
  // An atomic model has a section of its own.
  const bool has_atoms = atoms != nullptr && !atoms->volume->structure;
  if (has_atoms && checkbox("Atoms and bonds", scene.model().visible, scene_field("atoms").help)) {
    for (Model& model : scene.items.of<Model>()) model.visible = scene.model().visible;
  }
}

void draw_look_section(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  draw_looks(workspace);
  draw_backgrounds(scene);
  draw_light(workspace);
  if (const std::optional<size_t> selected = surface_to_edit(workspace.session)) {
    draw_style(scene, scene.surfaces()[*selected]);
    draw_colouring(workspace, *selected);
  }
  draw_atoms(scene);
}

}  // namespace

Panel look_panel() { return {Place::section, "Look", draw_look_section, false}; }

}  // namespace isolens::gui
