// The section that smooths a surface, hides its dust, and measures it.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <glm/geometric.hpp>
#include <memory>

#include "export/measure_table.h"
#include "gui/dialogs/file_dialog.h"
#include "gui/jobs/live_measures.h"
#include "gui/panel_list.h"
#include "gui/widgets/text.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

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

void draw_keep(Workspace& workspace, PieceFilter& filter) {
  constexpr std::array labels{"All", "Largest", "Clicked"};
  const bool is_picking = workspace.tool == Tool::pick_piece;
  ImGui::AlignTextToFramePadding();
  row_label("Keep");
  const auto chosen = segmented(labels, static_cast<size_t>(is_picking ? Keep::nearest : filter.keep),
                                "Keep every piece, the largest, or one that you click. A piece that is kept "
                                "alone loses its cavities, and so prints solid.");
  if (chosen) {
    // Every piece shows until one is clicked.
    const bool starts_picking = static_cast<Keep>(*chosen) == Keep::nearest;
    filter.keep = starts_picking ? Keep::all : static_cast<Keep>(*chosen);
    if (starts_picking || is_picking) workspace.tool = starts_picking ? Tool::pick_piece : Tool::none;
  }
  if (workspace.tool == Tool::pick_piece) text("Click the piece to keep.", colours::accent);
}

/// Offered while the other surfaces are cleaned in another way.
void offer_for_all(Scene& scene, const Surface& model) {
  const auto cleaned_alike = [&](Surface surface) {
    surface.smoothing = model.smoothing;
    surface.pieces.min_size = model.pieces.min_size;
    if (model.pieces.keep != Keep::nearest) surface.pieces.keep = model.pieces.keep;
    return surface;
  };
  if (std::ranges::all_of(scene.surfaces,
                          [&](const Surface& other) { return cleaned_alike(other) == other; }))
    return;
  if (text_link("Clean all surfaces like this", "Clean all", "Gives every surface these settings."))
    std::ranges::transform(scene.surfaces, scene.surfaces.begin(), cleaned_alike);
}

void draw_cleaning(Workspace& workspace) {
  Scene& scene = workspace.scene;
  Surface& surface = scene.surfaces[workspace.selected()];
  const Volume& volume = *scene.volumes[surface.volume];
  if (scene.surfaces.size() > 1) {
    single_line(fmt::format("Surface {} of {}, at {}", workspace.selected() + 1, scene.surfaces.size(),
                            format_number(surface.level)),
                colours::faint);
  }
  const SceneField& smooth = scene_field("smooth");
  surface.smoothing = slider_row({"Smooth", smooth.help, {.max = smooth.max, .knee = 1}}, surface.smoothing,
                                 workspace.notices)
                          .value_or(surface.smoothing);

  const double across = glm::length(volume.index_to_world * glm::dvec4(volume.dims, 0));
  const std::string help =
      fmt::format("Hide the pieces, and fill the cavities, that are less than this across, in {}.",
                  volume.units.empty() ? "the volume's own units" : printable(unit_symbol(volume)));
  const ValueControl dust{
      "Hide dust",
      help,
      {.max = parse_typed_number(format_number(across / 2, 2)).value_or(1), .knee = across / 100},
      true};
  surface.pieces.min_size = std::max(
      slider_row(dust, surface.pieces.min_size, workspace.notices).value_or(surface.pieces.min_size), 0.0);
  draw_keep(workspace, surface.pieces);
  offer_for_all(scene, surface);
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
  const std::string_view why =
      scene.cap && scene.drop_nan ? "Open where NaN is dropped" : "The surface is open.";
  row_label("Volume", help);
  text(why, colours::warning);
  report_value("measured Volume", why);
  if (scene.cap) return;
  ImGui::SameLine();
  if (text_link("Cap it", "Cap it", scene_field("cap").help)) scene.cap = true;
}

void draw_ruler(Workspace& workspace) {
  Scene& scene = workspace.scene;
  const bool has_length = scene.ruler && scene.ruler->from != scene.ruler->to;
  if (workspace.tool != Tool::ruler && !scene.ruler) return;
  row_label("Distance", "The straight line between the ruler's two points.");
  if (has_length) {
    const std::string shown =
        with_unit(glm::distance(scene.ruler->from, scene.ruler->to), *scene.volumes.front(), "");
    text(shown);
    report_value("measured Distance", shown);
  } else if (workspace.tool == Tool::ruler) {
    text(scene.ruler ? "Click the other end." : "Click a point on a surface.", colours::accent);
  } else {
    text("One point only", colours::faint);
  }
  if (!scene.ruler) return;
  align_right(text_width("Clear"));
  if (text_link("Clear", "Clear ruler", "Removes the ruler.")) scene.ruler.reset();
}

class CleanAndMeasure {
 public:
  void draw(Workspace& workspace) {
    draw_cleaning(workspace);
    ImGui::Separator();
    draw_measures(workspace);
    draw_ruler(workspace);
    draw_buttons(workspace);
    if (const auto path = dialog_.draw()) {
      folder_ = path->parent_path();
      tabulate(workspace, *path);
    }
    if (is_ready(table_)) report_table(workspace);
  }

 private:
  struct Table {
    /// Empty when it is for the clipboard.
    std::filesystem::path path;
    std::string text;
  };

  void draw_measures(Workspace& workspace) {
    Scene& scene = workspace.scene;
    const Surface& surface = scene.surfaces[workspace.selected()];
    if (!surface.visible) {
      text("A hidden surface is not measured.", colours::faint);
      return;
    }
    const auto& shown = workspace.picture.shown();
    // What the picture takes to extract, a measurement takes as well.
    const bool is_quick =
        shown && !shown->is_preview && !shown->is_streamed && shown->milliseconds.extract < 10;
    if (is_quick || (!workspace.picture.is_busy() && !ImGui::IsAnyMouseDown()))
      measures_.request(scene, workspace.selected(), workspace.picture.worker(), workspace.jobs.start());
    const LiveMeasures::Reading& reading = measures_.reading();
    if (!reading.error.empty()) {
      paragraph("It could not be measured: " + reading.error, colours::error);
      return;
    }
    const bool is_current = measures_.is_current(scene, workspace.selected());
    report_value("measures", is_current ? "current" : "waiting");
    const ImU32 colour = is_current || is_quick ? colours::text : colours::faint;
    const Volume& volume = *scene.volumes[surface.volume];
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
    const float width = shared_width(3);
    const bool is_ruling = workspace.tool == Tool::ruler;
    if ((is_ruling ? primary_button : button)(
            "Ruler", width,
            "Measure the distance between two points that you click. Dragging still turns the view."))
      workspace.tool = is_ruling ? Tool::none : Tool::ruler;
    ImGui::SameLine();
    if (button("Copy table", width, "Copies the measures of every visible surface, for a spreadsheet."))
      tabulate(workspace, {});
    ImGui::SameLine();
    if (!button("Save CSV", width, "Saves the measures of every visible surface.")) return;
    dialog_.show({.title = "Save the measures",
                  .verb = "Save",
                  .filter = {.extensions = {".csv"}, .is_saving = true},
                  .folder = folder_.empty() ? working_folder() : folder_,
                  .name = screenshot_stem(workspace.scene.volumes.front()->name) + "-measures.csv"});
  }

  void tabulate(Workspace& workspace, const std::filesystem::path& path) {
    table_ = workspace.picture.worker().submit(
        [scene = workspace.scene, path, token = workspace.jobs.start()](Pipeline& pipeline) mutable {
          const JobToken running = std::move(token);
          std::vector<SurfaceSummary> summaries(scene.surfaces.size());
          for (size_t surface = 0; surface < summaries.size(); ++surface)
            summaries[surface] = pipeline.summarise(scene, surface);
          if (!path.empty()) write_measure_csv(path, scene, summaries);
          return Table{path, measure_table(scene, summaries, '\t')};
        });
  }

  void report_table(Workspace& workspace) {
    try {
      const Table table = table_.get();
      if (table.path.empty()) {
        ImGui::SetClipboardText(table.text.c_str());
        workspace.notices.post(Notice::Kind::success, topic, "Copied the measures",
                               "Paste them into a spreadsheet.");
      } else {
        workspace.notices.post(Notice::Kind::success, topic, "Saved the measures", table.path.string());
      }
    } catch (const std::exception& error) {
      workspace.notices.post(Notice::Kind::error, topic, "No table was made", cause_of(error));
    }
  }

  LiveMeasures measures_;
  FileDialog dialog_;
  std::filesystem::path folder_;
  std::future<Table> table_;
};

}  // namespace

Panel clean_panel() {
  return {Place::section, "Clean and measure",
          [section = std::make_shared<CleanAndMeasure>()](Workspace& workspace) { section->draw(workspace); },
          false};
}

}  // namespace isolens::gui
