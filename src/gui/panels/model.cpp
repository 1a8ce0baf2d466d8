#include <fmt/format.h>

#include "gui/actions/residues.h"
#include "gui/panel.h"
#include "gui/session/session.h"
#include "gui/tools/tool_button.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/field_rows.h"
#include "gui/widgets/text_items.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/map_zone.h"
#include "volume/structure/structure.h"

namespace isolens::gui {
namespace {

void draw_zone(Model& model, Notices& notices) {
  const double shown = model.residues.empty() ? 0 : model.zone;
  double zone = shown;
  field_slider("Map, Å", "residue-zone", zone, notices, 8);
  if (zone == shown) return;
  model.zone = zone;
  if (model.residues.empty()) model.residues = all_residues;
}

class ModelPanel {
 public:
  void draw(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    const std::shared_ptr<const Structure> structure = atoms_source(scene, scene.model())->volume->structure;
    draw_style(scene.model());
    follow_structure(structure);
    draw_residue_row(workspace, *structure);
    if (workspace.chrome.tool.is(residue_tool)) text("Click an atom.", colours::accent);
    const bool has_map = !scene.volume(scene.first_grid())->structure;
    const bool has_chosen = !chosen_residues(scene, scene.model()).empty();
    if (has_chosen || has_map)
      text(has_chosen ? "Show within this distance of it" : "Show within this distance of the model",
           colours::muted);
    if (has_chosen)
      field_slider("Atoms, Å", "residue-context", scene.model().context, workspace.chrome.notices, 12);
    if (has_map) draw_zone(scene.model(), workspace.chrome.notices);
    if (has_chosen) {
      if (button("Label it", shared_width(2),
                 "Pin its name to each residue, or to the first and the last of more than twelve."))
        label_residues(scene);
      ImGui::SameLine();
      if (button("Whole model", rest_of_row())) choose_residues(workspace, "");
    }
    if (!has_map && button("Add a map…", rest_of_row(), "Such as a CCP4, MRC or MTZ file."))
      run_command(workspace, "Add a volume");
  }

 private:
  static void draw_style(Model& model) {
    field_checkbox("##Show the model", "atoms", model.visible);
    ImGui::SameLine();
    const auto& styles = enum_table<ModelStyle>;
    const auto style_of = [&](size_t row) {
      return std::string(row == 0 ? "Usual style" : styles[row].label);
    };
    if (const auto row =
            choice_list("Model style", style_of(row_of(styles, model.style)), styles.size(), style_of,
                        row_of(styles, model.style), rest_of_row(), scene_field("model-style").help))
      model.style = styles[*row].value;
    start_row("Colours");
    const auto& colours = enum_table<AtomColours>;
    const auto colours_of = [&](size_t row) {
      return row == 0 ? "Usual colours" : fmt::format("By {}", colours[row].name);
    };
    if (const auto row = choice_list("Model colours", colours_of(row_of(colours, model.colours)),
                                     colours.size(), colours_of, row_of(colours, model.colours),
                                     rest_of_row(), scene_field("model-colours").help))
      model.colours = colours[*row].value;
  }

  void follow_structure(const std::shared_ptr<const Structure>& structure) {
    if (std::exchange(listed_, structure).lock() == structure) return;
    ligands_.clear();
    for (size_t residue = 0; residue < structure->residues.size(); ++residue) {
      if (structure->residues[residue].kind == Residue::Kind::ligand) ligands_.push_back(residue);
    }
  }

  void draw_residue_row(Workspace& workspace, const Structure& structure) {
    const std::string& residues = workspace.session.scene.model().residues;
    if (!is_typing_) typed_ = is_whole_model(residues) ? "" : residues;
    text_field("Residue", typed_, rest_of_row() - px(ligands_.empty() ? 60 : 156), "Residue, as A:17");
    is_typing_ = ImGui::IsItemActive();
    tooltip(scene_field("residue").help);
    if (ImGui::IsItemDeactivatedAfterEdit()) choose_residues(workspace, typed_);
    ImGui::SameLine();
    tool_button("Pick", workspace.chrome.tool, residue_tool, px(52), "Centre on the residue that you click.");
    if (ligands_.empty()) return;
    ImGui::SameLine();
    const auto title_of = [&](size_t row) { return structure.title_of(ligands_[row]); };
    if (const auto row = choice_list("Ligands", "Ligands", ligands_.size(), title_of, ligands_.size(),
                                     rest_of_row(), "Centre on a ligand."))
      choose_residues(workspace, structure.address_of(ligands_[*row]));
  }

  /// `ligands_` are the places of the ligands among the residues of `listed_`.
  std::weak_ptr<const Structure> listed_;
  std::vector<size_t> ligands_;
  std::string typed_;
  bool is_typing_ = false;
};

}  // namespace

Panel model_panel() {
  Panel panel = make_panel<ModelPanel>(Place::section, "Model");
  panel.applies = [](const Scene& scene) {
    const SceneSource* const source = atoms_source(scene, scene.model());
    return source != nullptr && source->volume->structure != nullptr;
  };
  return panel;
}

}  // namespace isolens::gui
