#include "gui/panels/surfaces/add_menu.h"

#include <fmt/format.h>

#include <cmath>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/jobs/studies/level_study.h"
#include "gui/session/label_edits.h"
#include "gui/session/surface_edits.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

constexpr float add_menu_width = 64;

void add_suggested(Workspace& workspace, SourceId source) {
  edit_with_voxels(workspace, {.change = [source](Scene& scene) { add_suggested_surface(scene, source); },
                               .then =
                                   [](Workspace& later, const Scene& /*before*/) {
                                     later.session.selected_surface =
                                         later.session.scene.surfaces().back().id;
                                   }});
}

/// A mask, or labels that were taken for intensities, can still be shown as a label map.
void offer_labels(Workspace& workspace, SourceId source) {
  const Scene& scene = workspace.session.scene;
  const Statistics values = scene.volume(source)->known_statistics();
  if (has_label_map_of(scene, source) || values.min != 0 || values.max != std::round(values.max) ||
      !menu_row("Labels in its place", "one for each whole number"))
    return;
  edit_with_voxels(workspace, {[source](Scene& changed) {
                     if (has_source(changed, source)) show_as_labels(changed, source);
                   }});
}

bool has_labels_without_scan(const Scene& scene) {
  return !scene.label_maps().empty() && std::ranges::all_of(scene.sources, [&](const SceneSource& source) {
    return has_label_map_of(scene, source.id) ||
           std::ranges::count(scene.heat_maps(), source.id, &HeatMap::source) > 0;
  });
}

void add_surface(Workspace& workspace, SourceId source, const LevelFindings* findings) {
  Scene& scene = workspace.session.scene;
  const std::optional<size_t> model = workspace.session.selected();
  if (!model || source != scene.surfaces()[*model].source || findings == nullptr)
    return add_suggested(workspace, source);
  const SuggestedLevel free =
      free_level(scene, *model, findings->suggested, findings->range, findings->survey);
  workspace.session.selected_surface = add_surface_like(scene, *model, free.level, free.inside);
}

}  // namespace

float width_beside_add_menu() { return rest_of_row() - px(add_menu_width) - ImGui::GetStyle().ItemSpacing.x; }

void draw_add_menu(Workspace& workspace, const LevelFindings* findings) {
  if (!begin_dropdown("Add", px(add_menu_width), "Add a surface, or another volume, to the scene.")) return;
  const std::vector<SceneSource> sources = workspace.session.scene.sources;
  const bool has_surface = workspace.session.has_surface();
  if (sources.size() == 1) {
    if (has_surface && menu_row("Another surface", "at another level"))
      add_surface(workspace, sources.front().id, findings);
  } else {
    for (size_t i = 0; i < sources.size(); ++i) {
      if (sources[i].volume->structure) continue;
      // Two volumes may have one name.
      ImGui::PushID(static_cast<int>(i));
      const std::string label = "Surface of " + elided(printable(sources[i].volume->name), px(220));
      if (menu_row(label.c_str(), fmt::format("volume {}", i + 1)))
        add_surface(workspace, sources[i].id, findings);
      ImGui::PopID();
    }
  }
  if (has_labels_without_scan(workspace.session.scene) &&
      menu_row("The labels' scan or stack…", "such as an anatomical template"))
    run_command(workspace, "Add a volume to slice");
  if (menu_row("Another volume…", "such as a mask over its scan")) run_command(workspace, "Add a volume");
  if (has_surface && menu_row("Colours from a volume…", "such as a potential"))
    run_command(workspace, "Colour by a volume");
  if (menu_row("An atomic model…", "PDB or mmCIF")) run_command(workspace, "Add a volume");
  if (menu_row("A heat map…", "over the slices")) run_command(workspace, "Add a heat map");
  if (const auto selected = workspace.session.selected())
    offer_labels(workspace, workspace.session.scene.surfaces()[*selected].source);
  ImGui::EndPopup();
}

void offer_first_surface(Workspace& workspace) {
  if (primary_button("Add a surface", width_beside_add_menu(),
                     "Add a surface at a level that suits the data."))
    add_suggested(workspace, workspace.session.scene.slices().source);
  ImGui::SameLine();
  draw_add_menu(workspace, nullptr);
}

}  // namespace isolens::gui
