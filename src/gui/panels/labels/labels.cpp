// The section that lists a label map's labels, and says how they are drawn.
#include <fmt/format.h>

#include "base/bad_data.h"
#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "gui/panels/labels/region_list.h"
#include "gui/panels/whole_volume.h"
#include "gui/session/label_edits.h"
#include "gui/session/rendering_edits.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/list_rows.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "io/labels/label_table.h"
#include "scene/fields/field_table.h"
#include "scene/labels/label_text.h"

namespace isolens::gui {

namespace {

constexpr std::string_view names_topic = "label names";

void draw_map_choice(Session& session, size_t current) {
  const Scene& scene = session.scene;
  if (scene.label_maps().size() < 2) return;
  const auto name_of = [&](size_t index) {
    return printable(scene.volume(scene.label_maps()[index].source)->name);
  };
  if (const auto chosen = choice_list("Label map", name_of(current), scene.label_maps().size(), name_of,
                                      current, rest_of_row(), "The label map that is listed."))
    session.selected_label = {scene.label_maps()[*chosen].id};
}

void draw_label_opacities(Workspace& workspace, LabelMap& map) {
  const ValueControl whole{"Solidity", "The opacity of all labels."};
  map.opacity = slider_row(whole, map.opacity, workspace.chrome.notices).value_or(map.opacity);
  const auto& [selected_map, label] = workspace.session.selected_label;
  if (selected_map != map.id || !label) return;
  const Volume& volume = *workspace.session.scene.volume(map.source);
  report_value("selected label", label_text(volume, *label));
  const auto look = map.looks->find(*label);
  const std::string help = fmt::format("The opacity of {} alone.", label_title(volume, map, *label));
  if (const auto opacity = slider_row({"Selected", help}, look != map.looks->end() ? look->second.opacity : 1,
                                      workspace.chrome.notices)) {
    map.looks.edit([&, key = *label](LabelLooks& looks) {
      looks[key].opacity = *opacity;
      if (looks[key] == LabelLook()) looks.erase(key);
    });
  }
}

void use_label_table(Workspace& workspace, ItemId map, const std::filesystem::path& path) {
  const auto named = std::make_shared<size_t>();
  const auto change = [map, path, named](Scene& scene) {
    try {
      *named = take_label_table(scene, map, read_label_table(path));
    } catch (const BadData& error) {
      throw InputError(path.string(), error.what());
    }
  };
  const auto announce = [path, named](Workspace& later, const Scene& /*before*/) {
    later.chrome.notices.post(*named > 0 ? Notice::Kind::success : Notice::Kind::hint, names_topic,
                              *named > 0 ? fmt::format("The table has {} of the labels", format_count(*named))
                                         : "The table has none of these labels",
                              path.string());
  };
  edit_with_voxels(workspace, {.change = change, .then = announce});
}

class LabelsSection {
 public:
  void draw(Workspace& workspace) {
    Session& session = workspace.session;
    draw_map_choice(session, session.selected_map().value_or(0));
    const size_t place = session.selected_map().value_or(0);
    LabelMap& map = session.scene.label_maps()[place];
    if (!map.visible && text_link("The labels are hidden. Show them", "Show the labels")) map.visible = true;
    // The table beneath the picture takes the place of the list.
    if (is_whole_or_say(session.scene, map.source, "To list, smooth or measure the labels")) {
      if (workspace.chrome.drawer.content != Drawer::Content::labels) draw_list(workspace, place);
      map.style = segmented_choice(enum_table<LabelStyle>, map.style, scene_field("label-style").help)
                      .value_or(map.style);
    }
    if (shows_slices(session.scene)) {
      start_row("On slices");
      map.on_slices =
          segmented_choice(enum_table<LabelOverlay>, map.on_slices, scene_field("label-overlay").help)
              .value_or(map.on_slices);
    }
    draw_label_opacities(workspace, map);
    draw_buttons(workspace, map.id, map.source);
  }

 private:
  void draw_list(Workspace& workspace, size_t place) {
    // A longer list scrolls, and shows half a row more to say so.
    constexpr float most_rows = 8.5;
    study_.follow(workspace, {place});
    const float rows = study_.table() ? static_cast<float>(study_.table()->rows.size()) : most_rows;
    if (rows > most_rows || !workspace.chrome.label_search.empty())
      list_.draw_search(workspace.chrome.label_search, workspace.session.scene.label_maps()[place],
                        rest_of_row());
    list_.draw(workspace, study_, false,
               std::floor(px(row_height) * (1 + std::min(rows, most_rows))) + px(2));
  }

  void draw_buttons(Workspace& workspace, ItemId map, SourceId source) {
    Scene& scene = workspace.session.scene;
    Drawer& drawer = workspace.chrome.drawer;
    const float width = shared_width(2);
    ImGui::BeginDisabled(scene.volume(source)->follows_view);
    if (toggle_button("Measure", drawer.content == Drawer::Content::labels, width,
                      "A table of each label's size, place and intensities."))
      drawer.toggle(Drawer::Content::labels);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (begin_dropdown("More", width, "Names, the scan beneath the labels, and more.")) {
      if (menu_row("Names from a table…", ".txt, .lut, .tsv or .csv")) {
        dialog_.show({.title = "Read the labels' names and colours",
                      .verb = "Read names",
                      .filter = {.extensions = {".txt", ".lut", ".tsv", ".csv", ".ctbl", ".label"}},
                      .folder = folder_beside(scene.volume(source)->source)});
      }
      if (menu_row("Their scan or stack…", "to slice and to measure"))
        run_command(workspace, "Add a volume to slice");
      if (menu_row("Remove the label map", "")) remove_item(scene, map);
      ImGui::EndPopup();
    }
    if (const auto path = dialog_.draw()) use_label_table(workspace, map, *path);
  }

  RegionStudy study_;
  RegionList list_{"labels"};
  FileDialog dialog_;
};

}  // namespace

Panel labels_panel() {
  Panel panel = make_panel<LabelsSection>(Place::section, "Labels");
  panel.applies = [](const Scene& scene) {
    return !scene.label_maps().empty() && what_is_shown(scene) != Shown::volume;
  };
  return panel;
}

}  // namespace isolens::gui
