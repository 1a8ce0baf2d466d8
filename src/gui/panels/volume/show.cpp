// The rows at the top of the side panel, which say what is in view.
#include "gui/actions/late_edits.h"
#include "gui/actions/opening.h"
#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/panels/volume/read_choice.h"
#include "gui/session/rendering_edits.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// Names the array that the first volume was read from, and offers the file's others.
void draw_array(Workspace& workspace) {
  const std::shared_ptr<const Volume> volume = workspace.session.scene.first_volume();
  if (volume->array_name.empty()) return;
  report_value("array", printable(volume->array_name));
  const auto choice = std::ranges::find(volume->read_choices, "array", &ReadChoice::flag);
  if (choice == volume->read_choices.end()) {
    row_label("Array", "The only array of the file.");
    single_line(printable(volume->array_name));
  } else if (const auto options = draw_read_choice(*volume, *choice)) {
    open_input(workspace, volume->source, *options);
  }
}

void draw_what_is_shown(Workspace& workspace) {
  constexpr auto ways = std::to_array<Choice<Shown>>(
      {{Shown::surfaces, "Surfaces"}, {Shown::volume, "Voxels"}, {Shown::both, "Together"}});
  const Shown current = what_is_shown(workspace.session.scene);
  report_value("shown", ways[row_of(ways, current)].label);
  start_row("Show");
  if (const auto chosen = segmented_choice(
          ways, current,
          "Surfaces at a level, a volume rendering of the voxels themselves, or both in one picture."))
    edit_with_voxels(workspace, {[shown = *chosen](Scene& scene) { show(scene, shown); }});
  draw_array(workspace);
}

}  // namespace

Panel show_panel() { return about_voxels({Place::lead, "Show", draw_what_is_shown}); }

}  // namespace isolens::gui
