#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/app.h"
#include "cli/check_paths.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/descriptions.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "export/labels/region_json.h"
#include "export/labels/region_text.h"
#include "io/decode/text.h"
#include "scene/coordinates.h"

namespace isolens::cli {
namespace {

constexpr auto labels_flags = std::to_array<Flag>({
    {"intensity", "FILE", "Measure this volume's values within each label. It may lie on any grid."},
    {"intensity-frame", "N", "Its time point or channel; 0 by default."},
    {"csv", "FILE.csv", "Write the table, with every measure."},
});

/// Gives the scene a label map, unless the user has asked for the pieces of a surface.
Job start_label_job(Arguments arguments) {
  Job job = start_job(arguments.inputs.front(), arguments);
  if (!job.scene.label_maps().empty() || arguments.settings.contains("level")) return job;
  if (app::needs_reading_as_labels(job.scene) && arguments.read_options.emplace("values", "labels").second)
    return start_label_job(arguments);
  print_notes(app::give_label_map(job.scene, job.is_stored));
  return job;
}

IntensitySource open_intensity(const Arguments& arguments, Scene& scene) {
  const std::optional<std::string> path = arguments.value("intensity");
  if (!path && arguments.has("intensity-frame")) throw UsageError("--intensity-frame needs --intensity");
  if (!path) return {};
  app::Notes notes;
  IntensitySource intensity;
  {
    Progress progress;
    const ProgressLine line("Loading", progress);
    intensity = app::add_intensity(scene, {*path}, arguments.value("intensity-frame"), notes, progress);
  }
  print_notes(notes);
  return intensity;
}

using Cells = std::vector<std::string>;

std::string number_text(std::optional<double> value) {
  if (!value) return "none";
  return *value >= 1e5 && *value < 1e12 ? fmt::format("{:.0f}", *value) : fmt::format("{:.6g}", *value);
}

Cells headings_of(const Scene& scene, const RegionTable& table, bool is_layered) {
  Cells cells{table.map ? "Label" : "Piece"};
  if (is_layered) cells.emplace_back(table.map ? "Layer" : "Surface");
  cells.insert(cells.end(), {"Voxels", "Volume" + units_suffix(scene.first_volume()->units, 3), "Mesh volume",
                             "Mesh area"});
  if (table.masked_rows > 0) cells.emplace_back("Nonzero mean");
  if (table.has_intensity) cells.insert(cells.end(), {"Mean", table.map ? "Max" : "Peak"});
  cells.emplace_back(
      trimmed(fmt::format("{} {}", table.map ? "Centroid" : "Peak at", coordinates_name(scene))));
  cells.emplace_back("Name");
  return cells;
}

Cells cells_of(const Scene& scene, const RegionTable& table, const RegionRow& row, bool is_layered) {
  Cells cells{fmt::to_string(row.key.id)};
  if (is_layered) cells.push_back(fmt::to_string(table.shown_layer(row)));
  cells.insert(cells.end(), {fmt::to_string(row.region.voxels), number_text(row.region.volume),
                             number_text(row.mesh.value_or(SurfaceSummary()).volume),
                             row.mesh ? number_text(row.mesh->area) : "none"});
  if (table.masked_rows > 0) cells.push_back(number_text(row.intensity.nonzero_mean()));
  for (const double value : {row.intensity.mean, row.peak()}) {
    if (table.has_intensity) cells.push_back(row.intensity.samples > 0 ? number_text(value) : "none");
  }
  cells.push_back(position_text(
      scene, table.map || row.intensity.samples == 0 ? row.region.centroid : row.peak_place(), 4));
  return cells;
}

/// Numbers stand to the right in their columns, and the name comes last, where its width does not matter.
std::string table_text(const Scene& scene, const RegionTable& table) {
  const RegionLooks looks(scene, table);
  const bool is_layered =
      std::ranges::any_of(table.rows, [](const RegionRow& row) { return row.key.layer > 0; });
  std::vector<Cells> lines{headings_of(scene, table, is_layered)};
  for (const RegionRow& row : table.rows)
    lines.emplace_back(cells_of(scene, table, row, is_layered)).push_back(printable(looks.name(row.key)));
  std::vector<size_t> widths(lines.front().size());
  for (const auto& line : lines) {
    for (size_t column = 0; column < line.size(); ++column)
      widths[column] = std::max(widths[column], line[column].size());
  }
  std::string text;
  for (const auto& line : lines) {
    for (size_t column = 0; column + 1 < line.size(); ++column)
      text += fmt::format("{}{:>{}}", column > 0 ? "  " : "", line[column], widths[column]);
    text += (line.back().empty() ? "" : "  ") + line.back() + "\n";
  }
  return text;
}

void run_labels(const Arguments& arguments) {
  const std::optional<std::string> csv = arguments.value("csv");
  if (csv) check_extension("--csv", *csv, ".csv");
  Job job = start_label_job(arguments);
  Scene& scene = job.scene;
  const IntensitySource intensity = open_intensity(arguments, scene);
  if (csv) app::check_output(scene, *csv);

  note_long_read(scene);
  auto [table, notes] = [&] {
    Progress progress;
    const ProgressLine line("Measuring", progress);
    return app::Engine(job.opened.backend).measure_regions(scene, intensity, progress);
  }();
  print_notes(notes);
  drop_hidden_rows(scene, table);
  if (csv) app::save_regions(scene, table, *csv);
  if (arguments.json) {
    print_json({{"labels", region_table_json(scene, table)},
                {"units", scene.first_volume()->units},
                {"resolution", scene.first_volume()->chosen_resolution},
                {"backend", job.opened.backend->name()}});
    return;
  }
  print_result((csv ? "" : table_text(scene, table) + "\n") +
               labelled(table.map ? "Labels" : "Pieces", with_commas(table.rows.size())) +
               (table.map ? resolution_text(scene, scene.label_maps().front())
                          : resolution_text(scene, scene.surfaces().front())) +
               (csv ? labelled("Saved", *csv) : ""));
}

}  // namespace

const Command labels_command{
    .name = "labels",
    .operands = "INPUT",
    .summary = "List and measure the labels of a segmentation, or the pieces of a surface.",
    .examples =
        "  isolens labels organs.seg.nrrd\n"
        "  isolens labels nuclei.tif --intensity stack.tif --csv nuclei.csv\n"
        "  isolens labels aparc+aseg.mgz --label-names FreeSurferColorLUT.txt --json\n"
        "  isolens labels tmap.nii.gz --level 3.1 --coordinates ras\n",
    .flags = {.json = true, .surface = true},
    .own_flags = labels_flags,
    .run = run_labels,
};

}  // namespace isolens::cli
