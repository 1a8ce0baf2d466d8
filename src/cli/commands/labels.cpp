#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "app/app.h"
#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/job.h"
#include "cli/progress_line.h"
#include "export/labels/region_text.h"
#include "io/decode/text.h"
#include "io/open/open_volume.h"
#include "scene/coordinates.h"
#include "scene/fields/field_values.h"
#include "scene/sources.h"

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
  Scene& scene = job.scene;
  if (!scene.label_maps().empty() || arguments.settings.contains("level")) return job;
  const Volume& volume = *scene.first_volume();
  // A fractional segment opens as its fractions, which the reader can turn into a label.
  if (!volume.segments.empty() && !volume.holds_labels() &&
      arguments.read_options.emplace("values", "labels").second)
    return start_label_job(arguments);
  const auto labelled = std::ranges::find_if(scene.surfaces(), [&](const Surface& surface) {
    return surface.inside == Inside::label || scene.volume(surface.source)->holds_labels(surface.frame) ||
           is_mask(*scene.volume(surface.source));
  });
  const bool is_cleaned = std::ranges::any_of(scene.surfaces(), [](const Surface& surface) {
    return surface.smoothing > 0 || surface.pieces.hides_pieces();
  });
  if (labelled == scene.surfaces().end() && !job.is_stored) {
    throw UsageError(
        fmt::format("{} does not look like a label map. Give --level to list the pieces of a surface, or "
                    "--values labels if it is one",
                    volume.name));
  }
  if (labelled == scene.surfaces().end()) return job;
  if (is_cleaned)
    print_note(
        "labels are measured whole, so smoothing and hidden pieces have no effect; --level lists the pieces "
        "of a surface");
  LabelMap map = new_label_map(scene, labelled->source, labelled->frame, Defaults::command_line);
  map.crop = labelled->crop;
  std::set<LabelKey> visible;
  map.looks.edit([&](LabelLooks& looks) {
    for (const Surface& surface : scene.surfaces()) {
      if (surface.source != map.source || surface.inside != Inside::label) continue;
      const LabelKey label{scene.volume(map.source)->has_label_layers ? surface.frame : 0,
                           static_cast<int64_t>(surface.level)};
      looks[label] = {surface.name, surface.colour};
      if (surface.visible) visible.insert(label);
    }
  });
  if (labelled->inside == Inside::label) map.shown = SharedValue(ShownLabels{std::move(visible), {}});
  scene.items.add(std::move(map));
  return job;
}

IntensitySource open_intensity(const Arguments& arguments, Scene& scene) {
  const std::optional<std::string> path = arguments.value("intensity");
  if (!path && arguments.has("intensity-frame")) throw UsageError("--intensity-frame needs --intensity");
  if (!path) return {};
  Progress progress;
  std::shared_ptr<const Volume> volume;
  {
    const ProgressLine line("Loading", progress);
    const Volume& labels = *scene.first_volume();
    ReadOptions options = in_units_of(scene, {{"values", "intensities"}});
    volume = open_volume(*path, progress, options);
    // What corrects the grid of the labels corrects that of a twin file too.
    const ReadOptions plain = options;
    for (const char* flag : {"axes", "spacing", "units"}) {
      if (labels.read_options.contains(flag) && volume->format == labels.format &&
          volume->voxels_per_frame() == labels.voxels_per_frame())
        options[flag] = labels.read_options.at(flag);
    }
    if (options != plain) volume = open_volume(*path, progress, options);
  }
  note_warnings(*volume);
  const std::string mismatch = describe_mismatch(scene, add_source(scene, volume));
  if (!mismatch.empty() && are_paired_by_voxel(*scene.first_volume(), *volume)) {
    print_note(fmt::format("{} and {} have one size, and are paired voxel by voxel",
                           scene.first_volume()->name, volume->name));
  } else if (!mismatch.empty()) {
    print_note(mismatch);
  }
  const std::optional<std::string> frame = arguments.value("intensity-frame");
  if (!frame && volume->frames > 1)
    print_note(fmt::format("{} has {} frames, and the first is measured; --intensity-frame picks another",
                           volume->name, volume->frames));
  return {volume, to_whole_number({.name = "intensity-frame", .min = 0, .max = volume->frames - 1.0},
                                  frame.value_or("0"))};
}

Json row_json(const RegionRow& row, const RegionTable& table, const RegionLooks& looks) {
  const auto place = [](const glm::dvec3& point) { return Json{point.x, point.y, point.z}; };
  Json object{{"label", row.key.id},
              {"name", looks.name(row.key)},
              {"colour", colour_text(looks.colour(row.key))},
              {table.map ? "layer" : "surface", row.key.layer + (table.map ? 0 : 1)},
              {"voxels", row.region.voxels},
              {"volume", row.region.volume},
              {"mesh_volume", row.mesh && row.mesh->volume ? Json(*row.mesh->volume) : Json()},
              {"mesh_area", row.mesh ? Json(row.mesh->area) : Json()},
              {"centroid", place(row.region.centroid)},
              {"bounds", {place(row.region.bounds[0]), place(row.region.bounds[1])}}};
  if (!table.has_intensity) return object;
  const LabelIntensity& values = row.intensity;
  const auto known = [&](Json value) { return values.samples > 0 ? std::move(value) : Json(); };
  object.update({{"mean", known(values.mean)},
                 {"std", known(values.deviation)},
                 {"min", known(values.min)},
                 {"max", known(values.max)},
                 {"peak", known(place(row.peak_place()))},
                 {"sampled_voxels", values.samples}});
  return object;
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
  if (table.has_intensity) cells.insert(cells.end(), {"Mean", table.map ? "Max" : "Peak"});
  cells.emplace_back(
      trimmed(fmt::format("{} {}", table.map ? "Centroid" : "Peak at", coordinates_name(scene))));
  cells.emplace_back("Name");
  return cells;
}

Cells cells_of(const Scene& scene, const RegionTable& table, const RegionRow& row, bool is_layered) {
  Cells cells{fmt::to_string(row.key.id)};
  if (is_layered) cells.push_back(fmt::to_string(row.key.layer + (table.map ? 0 : 1)));
  cells.insert(cells.end(), {fmt::to_string(row.region.voxels), number_text(row.region.volume),
                             number_text(row.mesh.value_or(SurfaceSummary()).volume),
                             row.mesh ? number_text(row.mesh->area) : "none"});
  for (const double value : {row.intensity.mean, row.peak()}) {
    if (table.has_intensity) cells.push_back(row.intensity.samples > 0 ? number_text(value) : "none");
  }
  cells.push_back(position_text(
      scene, table.map || row.intensity.samples == 0 ? row.region.centroid : row.peak_place(), 4));
  return cells;
}

/// Numbers stand to the right in their columns, and the name comes last, where its width does not matter.
std::string table_text(const Scene& scene, const RegionTable& table, const RegionLooks& looks) {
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

  auto [table, notes] = app::Engine(job.opened.backend).measure_regions(scene, intensity, Progress());
  print_notes(notes);
  const RegionLooks looks(scene, table);
  std::erase_if(table.rows, [&](const RegionRow& row) { return !looks.is_shown(row.key); });
  if (csv) app::save_regions(scene, table, *csv);
  if (arguments.json) {
    Json rows = Json::array();
    for (const RegionRow& row : table.rows) rows.push_back(row_json(row, table, looks));
    print_json({{"labels", std::move(rows)},
                {"units", scene.first_volume()->units},
                {"backend", job.opened.backend->name()}});
    return;
  }
  print_result((csv ? "" : table_text(scene, table, looks) + "\n") +
               labelled(table.map ? "Labels" : "Pieces", with_commas(table.rows.size())) +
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
