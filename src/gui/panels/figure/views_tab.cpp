#include <fmt/format.h>

#include <algorithm>

#include "gui/actions/late_edits.h"
#include "gui/panels/figure/tabs.h"
#include "gui/panels/transparency/layer_controls.h"
#include "gui/session/session.h"
#include "gui/session/view_edits.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/field_rows.h"
#include "gui/widgets/text_items.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "io/decode/text.h"
#include "scene/fields/field_table.h"
#include "scene/views/framing.h"
#include "scene/views/panels.h"

namespace isolens::gui {
namespace {

std::string_view note_on_panels(Panels panels) {
  constexpr std::array notes{"", "volume, frame or surface", "turned by 90°", "vertices beside the picture"};
  return notes.at(static_cast<size_t>(panels));
}

void arrange(Workspace& workspace, Panels panels) {
  const auto announce = [](Workspace& later, const Scene& before) {
    const Scene& scene = later.session.scene;
    if (std::ranges::equal(scene.surfaces(), before.surfaces(), {}, &Surface::level, &Surface::level)) return;
    later.chrome.notices.post(Notice::Kind::hint, "arrange", "The levels were matched",
                              "The other ± pairs took the level of the first, so that they can be compared.");
  };
  edit_with_voxels(workspace,
                   {.change = [panels](Scene& scene) { arrange_views(scene, panels); }, .then = announce});
}

void draw_arrangements(Workspace& workspace, size_t& selected) {
  Scene& scene = workspace.session.scene;
  if (begin_dropdown("Arrange", shared_width(2), scene_field("panels").help)) {
    for (const auto& entry : enum_table<Panels>) {
      if (menu_row(entry.label, note_on_panels(entry.value))) arrange(workspace, entry.value);
    }
    for (int columns = 1;
         scene.views.size() > 1 && columns <= std::min<ptrdiff_t>(std::ssize(scene.views), 4); ++columns) {
      if (menu_row(columns == 1 ? "In one column" : fmt::format("In {} columns", columns).c_str(), ""))
        arrange_in_grid(scene, columns);
    }
    ImGui::EndPopup();
  }
  ImGui::SameLine();
  ImGui::BeginDisabled(scene.views.size() >= most_panels);
  if (button("Add a view", rest_of_row(), "Add a copy of the first view.")) {
    add_view(scene);
    selected = scene.views.size() - 1;
  }
  ImGui::EndDisabled();
}

void draw_shown_items(Scene& scene, View& view) {
  if (!begin_dropdown("What it shows", rest_of_row(), "The items that are in this view.")) return;
  const auto offer = [&](const Item& item, const std::string& description) {
    bool is_shown = !view.hides(item.id);
    if (checkbox(fmt::format("##Show item {}", static_cast<uint32_t>(item.id)).c_str(), is_shown)) {
      if (std::erase(view.hidden, item.id) == 0)
        view.hidden.insert(std::ranges::upper_bound(view.hidden, item.id), item.id);
    }
    ImGui::SameLine();
    text(elided(printable(item.name.empty() ? description : item.name), px(320)));
  };
  const auto name_of = [&](SourceId source) { return scene.volume(source)->name; };
  for (const Surface& surface : scene.surfaces())
    offer(surface, fmt::format("{:.4g} of {}", surface.level, name_of(surface.source)));
  for (const VolumeRendering& rendering : scene.renderings())
    offer(rendering, fmt::format("Frame {} of {}", rendering.frame, name_of(rendering.source)));
  for (const LabelMap& map : scene.label_maps()) offer(map, "Labels of " + name_of(map.source));
  for (const Model& model : scene.items.of<Model>()) {
    if (const SceneSource* const source = atoms_source(scene, model))
      offer(model, "Atoms of " + source->volume->name);
  }
  for (const Annotation& note : scene.annotations()) {
    if (note.point) offer(note, note.text);
  }
  ImGui::EndPopup();
}

/// With a field for each view, no caption can go to a view that was selected by mistake.
void draw_captions(Scene& scene, size_t& selected) {
  for (size_t view = 0; view < scene.views.size(); ++view) {
    const std::string name = fmt::format("Caption {}", letter_of_view(view));
    start_row(name);
    scene_text_field(name, scene.views[view].caption, rest_of_row(), "None");
    if (ImGui::IsItemActivated()) selected = view;
  }
}

void draw_one_view(Scene& scene, size_t& selected) {
  const auto name_of = [](size_t view) { return fmt::format("View {}", letter_of_view(view)); };
  selected = choice_list("View to edit", name_of(selected), scene.views.size(), name_of, selected, px(88))
                 .value_or(selected);
  View& view = scene.views[selected];
  ImGui::SameLine();
  draw_shown_items(scene, view);
  field_checkbox("Letters", "letters", scene.figure.has_letters);
  if (selected > 0) {
    ImGui::SameLine();
    if (bool is_linked = view.link.has_value();
        checkbox("Linked", is_linked,
                 "Move with the first view's camera, at the angle that it has to that now.")) {
      view.camera = camera_of(scene, selected);
      view.link = is_linked ? std::optional(glm::dvec2(view.camera.azimuth - scene.camera().azimuth,
                                                       view.camera.elevation - scene.camera().elevation))
                            : std::nullopt;
    }
  }
  align_right(px(74));
  if (button("Remove##view", px(74), "Remove this view.")) remove_view(scene, selected);
}

}  // namespace

void show_side_by_side(Workspace& workspace) {
  // The addition may have been undone since this was offered.
  if (workspace.session.scene.sources.size() > 1) arrange(workspace, Panels::each);
}

void draw_views_tab(Workspace& workspace) {
  size_t& selected = workspace.chrome.selected_view;
  workspace.chrome.marks_selected_view = true;
  Scene& scene = workspace.session.scene;
  draw_arrangements(workspace, selected);
  selected = std::min(selected, scene.views.size() - 1);
  if (scene.views.size() > 1) {
    draw_captions(scene, selected);
    draw_one_view(scene, selected);
  }
  if (std::ranges::count(scene.views, DrawMode::points, &View::mode) > 0) draw_layer_controls(workspace);
}

}  // namespace isolens::gui
