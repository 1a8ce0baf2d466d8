// The section that smooths a surface, hides its dust, and measures it.
#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "app/files.h"
#include "export/measure_table.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/jobs/live_measures.h"
#include "gui/panel.h"
#include "gui/panels/clean/cleaning_controls.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

/// A surface that is extracted this quickly is measured during a drag, and any other only at rest.
constexpr double quick_extract_milliseconds = 10;

constexpr std::string_view topic = "measures";

std::string with_unit(double value, const Volume& volume, std::string_view power) {
  const bool is_long = std::abs(value) >= 1e4 && std::abs(value) < 1e12;
  const std::string number = is_long ? (value < 0 ? "-" : "") + format_count(std::llround(std::abs(value)))
                                     : format_number(value, 5);
  const std::string symbol = printable(unit_symbol(volume));
  return fmt::format("{} {}{}", number, symbol.empty() ? "units" : symbol, power);
}

void measure_row(const char* name, std::string_view help, const std::string& shown, ImU32 colour) {
  row_label(name, help);
  single_line(shown, colour);
  report_value(fmt::format("measured {}", name), shown);
}

void draw_volume(Scene& scene, const Volume& volume, const SurfaceSummary& summary, ImU32 colour) {
  constexpr std::string_view help =
      "What the surface encloses, less its cavities. It is negative if the surface faces inward.";
  if (summary.volume) {
    std::string shown = with_unit(*summary.volume, volume, "³");
    if (volume.units == "mm" && std::abs(*summary.volume) >= 1000)
      shown += fmt::format("  ({} ml)", format_number(*summary.volume / 1000, 5));
    measure_row("Volume", help, shown, colour);
    return;
  }
  const std::string_view why = scene.cap ? "Open where there is no data." : "The surface is open.";
  row_label("Volume", help);
  text(why, colours::warning);
  report_value("measured Volume", why);
  if (scene.cap) return;
  ImGui::SameLine();
  if (text_link("Cap it", "Cap it", scene_field("cap").help)) scene.cap = true;
}

/// The tool sets the first ruler, and a stored scene may have more. Returns whether Clear was clicked.
bool draw_ruler(const Scene& scene, size_t index, bool is_ruling) {
  const Ruler& ruler = scene.rulers()[index];
  const std::string number = index == 0 ? "" : fmt::format(" {}", index + 1);
  row_label(ruler.name.empty() ? "Distance" + number : elided(printable(ruler.name), px(68)),
            "The straight line between the ruler's two points.");
  if (ruler.from != ruler.to) {
    const std::string shown = with_unit(glm::distance(ruler.from, ruler.to), *scene.first_volume(), "");
    text(shown);
    report_value("measured Distance" + number, shown);
  } else if (is_ruling && index == 0) {
    text("Click the other end.", colours::accent);
  } else {
    text("One point only", colours::faint);
  }
  align_right(text_width("Clear"));
  return text_link("Clear", "Clear ruler" + number, "Removes the ruler.");
}

void draw_rulers(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const bool is_ruling = workspace.chrome.tool.is(ruler_tool);
  if (is_ruling && scene.rulers().empty()) {
    row_label("Distance", "The straight line between the ruler's two points.");
    text("Click a point in the 3D view.", colours::accent);
  }
  std::optional<ItemId> cleared;
  for (size_t index = 0; index < scene.rulers().size(); ++index) {
    if (draw_ruler(scene, index, is_ruling)) cleared = scene.rulers()[index].id;
  }
  if (cleared) remove_item(scene, *cleared);
}

class CleanAndMeasure {
 public:
  void draw(Workspace& workspace) {
    if (const std::optional<size_t> selected = workspace.session.selected()) {
      draw_cleaning(workspace, *selected);
      ImGui::Separator();
      draw_measures(workspace, *selected);
    }
    draw_rulers(workspace);
    draw_buttons(workspace);
    if (const auto path = dialog_.draw()) {
      folder_ = path->parent_path();
      tabulate(workspace, *path);
    }
    if (is_ready(table_)) report_table(workspace);
  }

 private:
  struct Table {
    /// The path is empty if the table is for the clipboard.
    std::filesystem::path path;
    std::string text;
  };

  void draw_measures(Workspace& workspace, size_t index) {
    Scene& scene = workspace.session.scene;
    const Surface& surface = scene.surfaces()[index];
    if (!surface.visible) {
      text("A hidden surface is not measured.", colours::faint);
      return;
    }
    const auto& shown = workspace.picture.shown();
    // What the picture takes to extract, a measurement takes as well.
    const bool is_quick = shown && !shown->is_preview && !shown->is_streamed &&
                          shown->milliseconds.extract < quick_extract_milliseconds;
    if (is_quick || (!workspace.picture.is_busy() && !ImGui::IsAnyMouseDown()))
      measures_.request(scene, index, workspace.picture.worker(), workspace.jobs.running.start());
    const LiveMeasures::Reading& reading = measures_.reading();
    if (!reading.error.empty()) {
      paragraph("It could not be measured: " + reading.error, colours::error);
      return;
    }
    const bool is_current = measures_.is_current(scene, index);
    report_value("measures", is_current ? "current" : "waiting");
    const ImU32 colour = is_current || is_quick ? colours::text : colours::faint;
    const Volume& volume = *scene.volume(surface.source);
    const auto& summary = reading.summary;
    measure_row("Area", "Of the surface, without its caps.",
                summary ? with_unit(summary->area, volume, "²") : "…", colour);
    if (summary) {
      draw_volume(scene, volume, *summary, colour);
    } else {
      measure_row("Volume", {}, "…", colour);
    }
    measure_row("Pieces", "Connected parts of the surface. The wall of a cavity is one too.",
                summary ? format_count(summary->pieces) : "…", colour);
  }

  void draw_buttons(Workspace& workspace) {
    const bool has_table = workspace.session.has_surface() || !workspace.session.scene.rulers().empty();
    const float width = shared_width(has_table ? 3 : 1);
    const bool is_ruling = workspace.chrome.tool.is(ruler_tool);
    if ((is_ruling ? primary_button : button)(
            "Ruler", width,
            "Measure the distance between two points that you click. Dragging still turns the view."))
      workspace.chrome.tool.toggle(ruler_tool);
    if (!has_table) return;
    ImGui::SameLine();
    if (button("Copy table", width, "Copies the measures of every visible surface, for a spreadsheet."))
      tabulate(workspace, {});
    ImGui::SameLine();
    if (!button("Save CSV", width, "Saves the measures of every visible surface.")) return;
    dialog_.show({.title = "Save the measures",
                  .verb = "Save",
                  .filter = {.extensions = {".csv"}, .is_saving = true},
                  .folder = folder_.empty() ? working_folder() : folder_,
                  .name = screenshot_stem(workspace.session.scene.first_volume()->name) + "-measures.csv",
                  .scene = &workspace.session.scene});
  }

  void tabulate(Workspace& workspace, const std::filesystem::path& path) {
    table_ = workspace.picture.worker().submit(
        [scene = workspace.session.scene, path, token = workspace.jobs.running.start()](app::Engine& engine) {
          const std::vector<SurfaceSummary> summaries = engine.summarise(scene);
          if (!path.empty()) app::save_measures(scene, summaries, path);
          return Table{path, measure_table(scene, summaries, '\t')};
        });
  }

  void report_table(Workspace& workspace) {
    try {
      const Table table = table_.get();
      if (table.path.empty()) {
        ImGui::SetClipboardText(table.text.c_str());
        workspace.chrome.notices.post(Notice::Kind::success, topic, "Copied the measures",
                                      "Paste them into a spreadsheet.");
      } else {
        workspace.chrome.notices.post(Notice::Kind::success, topic, "Saved the measures",
                                      table.path.string());
      }
    } catch (const std::exception& error) {
      workspace.chrome.notices.post(Notice::Kind::error, topic, "No table was made", cause_of(error));
    }
  }

  LiveMeasures measures_;
  FileDialog dialog_;
  std::filesystem::path folder_;
  std::future<Table> table_;
};

}  // namespace

Panel clean_panel() { return make_panel<CleanAndMeasure>(Place::section, "Clean and measure", false); }

}  // namespace isolens::gui
