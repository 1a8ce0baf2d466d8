#include "export/measure_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <glm/geometric.hpp>

#include "export/table_cells.h"
#include "scene/coordinates.h"
#include "scene/fields/field_table.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

using Row = std::vector<std::string>;

constexpr int columns_of_measures = 10;

/// These settings change the measures. Each has a column under its key, which is empty while it does nothing.
constexpr auto processing =
    std::to_array<std::string_view>({"wrap", "smooth", "crop", "clip", "cap", "clean-cuts", "drop-nan",
                                     "min-piece", "keep", "keep-point", "pieces-before-cuts"});

/// These came later, so their columns follow those of the finish, and no earlier column moves.
constexpr auto later_processing =
    std::to_array<std::string_view>({"keep-pieces", "remove-pieces", "fill-cavities"});

std::string setting_cell(const Scene& scene, size_t index, std::string_view name) {
  const Surface& surface = scene.surfaces()[index];
  const bool is_idle =
      (name == "keep-point" && surface.pieces.keep != Keep::nearest) ||
      (name == "clean-cuts" && (!scene.clip_plane || scene.cap)) ||
      (name == "pieces-before-cuts" && !(surface.pieces.hides_pieces() && is_cut(scene, surface)));
  const SceneField& field = scene_field(name);
  const size_t owner = is_per_surface(field) ? index : 0;
  if (is_idle || !is_changed(field, scene, owner)) return "";
  const FieldValue value = field_value(field, scene, owner);
  const auto* const numbers = std::get_if<std::vector<double>>(&value);
  if (numbers == nullptr) return text_cell(field_text(field, value));
  std::vector<double> shown = *numbers;
  for (size_t first = 0; field.is_position && first + 3 <= shown.size(); first += 3) {
    const glm::dvec3 position = shown_position(scene, {shown[first], shown[first + 1], shown[first + 2]});
    std::copy_n(&position.x, 3, &shown[first]);
  }
  // With spaces between them, a list of numbers stays one cell wherever the table is pasted.
  std::string text = fmt::format("{:.10g}", fmt::join(shown, " "));
  if (field.is_position && !coordinates_name(scene).empty()) text.append(" ").append(coordinates_name(scene));
  return text_cell(text);
}

Row row_of_surface(const Scene& scene, size_t index, const SurfaceSummary& summary,
                   const MeshFinish& finish) {
  const Surface& surface = scene.surfaces()[index];
  const Volume& volume = *scene.volume(surface.source);
  Row row{fmt::to_string(index + 1),
          text_cell(volume.name),
          fmt::to_string(surface.frame),
          std::string(enum_entry(surface.inside).name),
          fmt::to_string(surface.level),
          fmt::to_string(summary.pieces),
          number_cell(summary.area),
          number_cell(summary.volume),
          "",
          text_cell(volume.units),
          text_cell(surface.name)};
  for (const std::string_view name : processing) row.push_back(setting_cell(scene, index, name));
  row.push_back(finish.smoothing_passes > 0 ? fmt::to_string(finish.smoothing_passes) : "");
  row.push_back(finish.kept_share < 1 ? fmt::to_string(finish.kept_share) : "");
  for (const std::string_view name : later_processing) row.push_back(setting_cell(scene, index, name));
  row.push_back(scene.lassos().empty() ? "" : fmt::to_string(scene.lassos().size()));
  row.insert(row.end(), {summary.is_smooth_label ? "smooth" : "", ""});
  return row;
}

}  // namespace

std::string measure_table(const Scene& scene, const std::vector<SurfaceSummary>& summaries, char separator,
                          const MeshFinish& finish) {
  std::vector<Row> rows{{"surface", "file", "frame", "inside", "level", "pieces", "area", "volume",
                         "distance", "unit", "name"}};
  for (const std::string_view name : processing) rows.front().push_back(scene_field(name).key);
  rows.front().insert(rows.front().end(), {"smooth_mesh", "decimate"});
  for (const std::string_view name : later_processing) rows.front().push_back(scene_field(name).key);
  rows.front().insert(rows.front().end(), {"lassos", "label_style", "angle"});
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    if (scene.surfaces()[index].visible)
      rows.push_back(row_of_surface(scene, index, summaries.at(index), finish));
  }
  for (const Ruler& ruler : scene.rulers()) {
    const Volume& volume = *scene.first_volume();
    rows.push_back({"ruler", text_cell(volume.name), "", "", "", "", "", "",
                    number_cell(glm::distance(ruler.from, ruler.to)), text_cell(volume.units),
                    text_cell(ruler.name)});
    rows.back().resize(rows.front().size());
  }
  for (const Measurement& measurement : scene.measurements()) {
    const Volume& volume = *scene.first_volume();
    const bool is_angle = measurement.is_angle();
    rows.push_back({is_angle ? "angle" : "ruler", text_cell(volume.name), "", "", "", "", "", "",
                    is_angle ? "" : number_cell(measurement.value()),
                    is_angle ? "degree" : text_cell(volume.units), text_cell(measurement.name)});
    rows.back().resize(rows.front().size());
    if (is_angle) rows.back().back() = number_cell(measurement.value());
  }
  // A table of plain surfaces stays as release 0.1 wrote it, since people compare such files.
  const auto is_plain = [](const Row& row) {
    return std::all_of(row.begin() + columns_of_measures, row.end(), std::mem_fn(&std::string::empty));
  };
  if (std::all_of(rows.begin() + 1, rows.end(), is_plain)) {
    for (Row& row : rows) row.resize(columns_of_measures);
  }
  std::string table;
  for (const Row& row : rows) table += fmt::format("{}\n", fmt::join(row, {&separator, 1}));
  return table;
}

}  // namespace isolens
