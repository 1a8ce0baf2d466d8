// The section that cleans a surface, by rule or by hand, and measures it.
#include <fmt/format.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "app/files.h"
#include "export/measure_table.h"
#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/table_export.h"
#include "gui/jobs/studies/live_measures.h"
#include "gui/panel.h"
#include "gui/panels/clean/cleaning_controls.h"
#include "gui/panels/clean/measurement_list.h"
#include "gui/session/cuts.h"
#include "gui/session/rendering_edits.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

/// A surface that is extracted this quickly is measured during a drag, and any other only at rest.
constexpr double quick_extract_milliseconds = 10;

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

void offer_surfaces(Workspace& workspace) {
  paragraph("Objects are counted and measured by their surfaces.", colours::muted);
  if (text_link("Show the surfaces", "Show the surfaces"))
    edit_with_voxels(workspace, {[](Scene& scene) { show(scene, Shown::surfaces); }});
}

class CleanAndMeasure {
 public:
  void follow_jobs(Workspace& workspace) { table_.report_when_done(workspace); }

  void draw(Workspace& workspace) {
    if (what_is_shown(workspace.session.scene) == Shown::volume) offer_surfaces(workspace);
    const std::optional<size_t> selected = surface_to_edit(workspace.session);
    if (selected) draw_cleaning(workspace, *selected);
    if (cut_target(workspace.session)) {
      draw_lassos(workspace);
      ImGui::Separator();
    }
    const Scene& scene = workspace.session.scene;
    if (selected && !scene.volume(scene.surfaces()[*selected].source)->follows_view)
      draw_measures(workspace, *selected);
    draw_measurements(workspace);
    draw_table_buttons(workspace);
  }

 private:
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
                          shown->extract_milliseconds() < quick_extract_milliseconds;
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
                summary ? with_unit(summary->area, volume, "²") + (scene.cap ? "  (without caps)" : "") : "…",
                colour);
    if (summary) {
      draw_volume(scene, volume, *summary, colour);
    } else {
      measure_row("Volume", {}, "…", colour);
    }
    measure_row("Pieces", "Connected parts of the surface. The wall of a cavity is one too.",
                summary ? format_count(summary->pieces) : "…", colour);
  }

  void draw_table_buttons(Workspace& workspace) {
    const Scene& scene = workspace.session.scene;
    const bool has_surface = surface_to_edit(workspace.session).has_value();
    if (has_surface && has_volume_that_follows_view(scene)) return;
    if (!has_surface && scene.rulers().empty() && scene.measurements().empty()) return;
    const float width = shared_width(has_surface ? 3 : 2);
    if (has_surface) {
      Drawer& drawer = workspace.chrome.drawer;
      if (toggle_button("List pieces", drawer.content == Drawer::Content::pieces, width,
                        "A table of this surface's pieces, with their sizes and their peaks."))
        drawer.toggle(Drawer::Content::pieces);
      ImGui::SameLine();
    }
    const auto prepare = [&] {
      return [scene](app::Engine& engine, const std::filesystem::path& path) {
        const std::vector<SurfaceSummary> summaries = engine.summarise(scene);
        if (!path.empty()) app::save_measures(scene, summaries, path);
        return measure_table(scene, summaries, '\t');
      };
    };
    // The table of pieces has buttons of its own, which give a row for each piece.
    table_.draw(workspace, true, width, "measures",
                "every visible surface as a whole, and of each distance and angle", prepare,
                has_surface ? TableExport::Labels{"Copy totals", "Save totals"}
                            : TableExport::Labels{"Copy table", "Save CSV"});
  }

  LiveMeasures measures_;
  TableExport table_;
};

}  // namespace

Panel clean_panel() {
  return about_voxels(make_panel<CleanAndMeasure>(Place::section, "Clean and measure", false));
}

}  // namespace isolens::gui
