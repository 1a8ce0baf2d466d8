#include <fmt/format.h>

#include "app/notes.h"
#include "gui/panels/figure/tabs.h"
#include "gui/session/session.h"
#include "gui/tools/tool_button.h"
#include "gui/widgets/field_rows.h"
#include "gui/widgets/list_rows.h"
#include "gui/widgets/text_items.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/figure/keys.h"
#include "scene/time/series.h"

namespace isolens::gui {
namespace {

void draw_times(Workspace& workspace) {
  Figure& figure = workspace.session.scene.figure;
  start_field_row("Each step", "times");
  const ValueControl control{.name = "Time step",
                             .help = "The time between frames. With 0, the stamp names the frame.",
                             .scale = {.min = 0, .max = 1e30}};
  if (const auto step = number_field(control, figure.times ? figure.times->y : 0, shared_width(2),
                                     workspace.chrome.notices))
    figure.times =
        *step == 0 ? std::nullopt : std::optional(glm::dvec2(figure.times ? figure.times->x : 0, *step));
  ImGui::SameLine();
  scene_text_field("Time unit", figure.time_unit, rest_of_row(), "Unit");
}

void draw_switches_of_marks(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  if (has_use_for_legend(scene)) {
    field_checkbox("Legend", "legend", scene.figure.has_legend);
    ImGui::SameLine();
  }
  if (bool has_box = scene.view().box; checkbox("Axes", has_box, scene_field("box").help)) {
    const SceneField& field = scene_field("box");
    for (size_t view = 0; view < scene.views.size(); ++view) field.access.set(field, has_box, scene, view);
  }
  if (series_steps(scene) == 1 && !scene.figure.has_time_stamp) return;
  ImGui::SameLine();
  field_checkbox("Time", "time-stamp", scene.figure.has_time_stamp);
  if (scene.figure.has_time_stamp) draw_times(workspace);
}

void draw_annotations(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  for (size_t index = 0; index < scene.annotations().size(); ++index) {
    Annotation& note = scene.annotations()[index];
    const std::string name = fmt::format("Text {}", index + 1);
    start_field_row(note.point ? "Label" : "Text", "text");
    if (workspace.chrome.text_to_type == note.id) {
      ImGui::SetKeyboardFocusHere();
      workspace.chrome.text_to_type = ItemId::none;
    }
    scene_text_field(name, note.text, rest_of_row() - px(28), "Type here");
    ImGui::SameLine();
    const bool is_removed = row_part("Remove " + name, px(20), "Remove it.");
    draw_cross();
    if (is_removed) remove_item(scene, note.id);
  }
  if (button("Add a text", shared_width(2), "Write a line in the picture."))
    workspace.chrome.text_to_type = scene.items.add(Annotation{.text = "Text"}).id;
  ImGui::SameLine();
  tool_button("Pin a label", workspace.chrome.tool, pin_tool, rest_of_row(),
              "Tie a text to the point that you click.");
  if (workspace.chrome.tool.is(pin_tool)) text("Click the point to label.", colours::accent);
}

}  // namespace

void draw_text_tab(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  start_field_row("Title", "title");
  scene_text_field("Title", scene.figure.title, rest_of_row(), "such as H_{2}O or cm^{3}");
  draw_switches_of_marks(workspace);
  draw_annotations(workspace);
  const ValueControl size{"Font, pt",
                          scene_field("text-size").help,
                          {.min = scene_field("text-size").min,
                           .max = scene_field("text-size").max,
                           .knee = 9,
                           .whole_numbers = true}};
  scene.figure.text_size =
      slider_row(size, scene.figure.text_size, workspace.chrome.notices).value_or(scene.figure.text_size);
  const app::Notes notes = app::notes_on_figure(scene);
  if (notes.empty()) {
    paragraph("Drag a mark in the picture to place it. A double click sends it back.", colours::muted);
  } else {
    paragraph(notes.front().worded(Spelling::flag), colours::warning);
  }
}

}  // namespace isolens::gui
