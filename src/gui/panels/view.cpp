#include <array>

#include "gui/actions/camera.h"
#include "gui/panel.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

void warn_of_perspective(Scene& scene) {
  if (!has_scale_bar_in_perspective(scene.view())) return;
  paragraph("In perspective the scale bar is true at one depth only. Nearer things look larger.",
            colours::warning);
  if (text_link("Make it true everywhere", "Make it true everywhere",
                "Changes to the orthographic view (5)."))
    scene.camera().orthographic = true;
}

void draw_view_section(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const float width = shared_width(5);
  const auto view_button = [&](const char* label, StandardView view, std::string_view help) {
    if (button(label, width, help)) look_from(scene.camera(), view, ImGui::GetIO().KeyCtrl);
    ImGui::SameLine();
  };
  view_button("Front", StandardView::front, "Look along +y (1). With Ctrl, from behind.");
  view_button("Side", StandardView::side, "Look along -x (3). With Ctrl, from the other side.");
  view_button("Top", StandardView::top, "Look along -z (7). With Ctrl, from below.");
  if (button("Fill", width, "Fill the view with what is shown (F).")) fill_view(workspace);
  ImGui::SameLine();
  if (button("Reset", rest_of_row(), "Go back to the first view of the subject (Enter).")) {
    reset_view(workspace);
  }

  const float marks_width = px(74);
  constexpr std::array projections{"Perspective", "Orthographic"};
  if (const auto chosen = segmented(projections, scene.camera().orthographic ? 1 : 0,
                                    "In an orthographic view, size does not depend on distance (5).",
                                    rest_of_row() - marks_width - ImGui::GetStyle().ItemSpacing.x)) {
    scene.camera().orthographic = *chosen == 1;
  }
  ImGui::SameLine();
  bool is_bar_toggled = false;
  if (begin_dropdown("Marks", marks_width, "The gizmo and the scale bar.")) {
    checkbox("Gizmo", scene.view().gizmo, scene_field("gizmo").help);
    is_bar_toggled = checkbox("Scale bar", scene.view().scale_bar, scene_field("scale-bar").help);
    ImGui::EndPopup();
  }
  warn_of_perspective(scene);
  // The section is often at the foot of the panel, where the new warning would be out of sight.
  if (is_bar_toggled) bring_into_view(ImGui::GetCursorPosY());

  if (!scene.first_volume()->is_lps) return;
  constexpr std::string_view help =
      "How positions are shown. In RAS, x runs to the patient's right and y to the front. In LPS they run to "
      "the left and the back.";
  start_row("Positions", help);
  scene.coordinates =
      segmented_choice(enum_table<Coordinates>, scene.coordinates, help).value_or(scene.coordinates);
}

}  // namespace

Panel view_panel() { return {Place::section, "View", draw_view_section, false}; }

}  // namespace isolens::gui
