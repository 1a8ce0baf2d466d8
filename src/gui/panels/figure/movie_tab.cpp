#include <fmt/format.h>

#include <algorithm>

#include "gui/actions/keyframes.h"
#include "gui/panels/figure/tabs.h"
#include "gui/session/session.h"
#include "gui/widgets/text_items.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/time/series.h"

namespace isolens::gui {
namespace {

void draw_keyframe_row(Workspace& workspace, size_t index) {
  Scene& scene = workspace.session.scene;
  const Keyframe keyframe = scene.keyframes()[index];
  const std::string name = fmt::format("Key {}", index + 1);
  ImGui::AlignTextToFramePadding();
  text(fmt::format("{} at", index + 1), colours::muted);
  ImGui::SameLine(px(60));
  const ValueControl control{name, "Its time in seconds.", {.min = 0, .max = Keyframe::latest}};
  const std::optional<double> seconds =
      number_field(control, keyframe.seconds, px(52), workspace.chrome.notices);
  ImGui::SameLine();
  text("s", colours::muted);
  align_right(text_width("Go to") + text_width("Update") + text_width("Clear") + px(24));
  if (text_link("Go to", "Go to " + name, "Shows it.")) show_moment(workspace, keyframe.seconds);
  ImGui::SameLine(0, px(12));
  if (text_link("Update", "Update " + name, "Stores the picture as it is now in its place."))
    store_moment(workspace, keyframe.seconds);
  ImGui::SameLine(0, px(12));
  if (text_link("Clear", "Clear " + name, "Removes it.")) remove_item(scene, keyframe.id);
  if (!seconds || *seconds == keyframe.seconds) return;
  if (std::ranges::count(scene.keyframes(), *seconds, &Keyframe::seconds) > 0)
    return workspace.chrome.notices.post(Notice::Kind::hint, "typed value", "That time is taken",
                                         "Another keyframe is there already.");
  scene.keyframes()[index].seconds = *seconds;
  std::ranges::sort(scene.keyframes(), {}, &Keyframe::seconds);
}

}  // namespace

void draw_movie_tab(Workspace& workspace) {
  const Scene& scene = workspace.session.scene;
  for (size_t index = 0; index < scene.keyframes().size(); ++index) draw_keyframe_row(workspace, index);
  if (scene.keyframes().size() < 2)
    paragraph(
        "Add a keyframe, change the view, levels, cuts or time, and add another. The movie glides between "
        "them.",
        colours::muted);
  if (primary_button("Add a keyframe", shared_width(2),
                     "Store the picture as it is now, after the last keyframe (K)."))
    append_keyframe(workspace);
  ImGui::SameLine();
  ImGui::BeginDisabled(scene.keyframes().size() < 2);
  if (button("Export the movie…", rest_of_row())) run_command(workspace, "Export the movie");
  ImGui::EndDisabled();
  if (scene.keyframes().size() < 2 && series_steps(scene) > 1 &&
      button("Export the series…", rest_of_row(),
             "A movie with one picture for each step needs no keyframes."))
    run_command(workspace, "Export the series");
}

}  // namespace isolens::gui
