#include "export/labels/region_text.h"

#include <fmt/ranges.h>

#include "export/table_cells.h"
#include "scene/coordinates.h"
#include "scene/fields/field_values.h"

namespace isolens {

RegionLooks::RegionLooks(const Scene& scene, const RegionTable& table)
    : scene_(scene), map_(table.map ? &scene.label_maps().at(*table.map) : nullptr) {
  if (map_ != nullptr) colours_.emplace(*scene.volume(map_->source), *map_);
}

std::string_view RegionLooks::name(const LabelKey& key) const {
  return map_ != nullptr ? label_name(volume(key), *map_, key) : scene_.surfaces().at(key.layer).name;
}

Colour RegionLooks::colour(const LabelKey& key) const {
  return colours_ ? (*colours_)(key) : scene_.surfaces().at(key.layer).colour;
}

bool RegionLooks::is_shown(const LabelKey& key) const { return map_ == nullptr || map_->shown->has(key); }

const Volume& RegionLooks::volume(const LabelKey& key) const {
  return *scene_.volume(map_ != nullptr ? map_->source : scene_.surfaces().at(key.layer).source);
}

void drop_hidden_rows(const Scene& scene, RegionTable& table) {
  const RegionLooks looks(scene, table);
  std::erase_if(table.rows, [&](const RegionRow& row) { return !looks.is_shown(row.key); });
}

namespace {

/// Each cell comes with its heading, so that the two cannot get out of step.
struct RegionLine {
  std::vector<std::string> headings, cells;

  void add(std::string heading, std::string cell) {
    headings.push_back(std::move(heading));
    cells.push_back(std::move(cell));
  }

  void add_place(std::string_view heading, const std::optional<glm::dvec3>& place) {
    for (int axis = 0; axis < 3; ++axis)
      add(fmt::format("{}_{}", heading, "xyz"[axis]), place ? number_cell((*place)[axis]) : "");
  }

  void add_intensity(const Scene& scene, const RegionRow& row) {
    const LabelIntensity& values = row.intensity;
    const auto add_value = [&](const char* heading, double value) {
      add(heading, values.samples > 0 ? number_cell(value) : "");
    };
    add_value("mean", values.mean);
    add_value("std", values.deviation);
    add_value("min", values.min);
    add_value("max", values.max);
    const auto add_known_place = [&](const char* heading, const glm::dvec3& place) {
      add_place(heading, values.samples > 0 ? std::optional(shown_position(scene, place)) : std::nullopt);
    };
    add_known_place("peak", row.peak_place());
    add("sampled_voxels", fmt::to_string(values.samples));
    add_known_place("min_at", values.place_of_min);
    add("zero_voxels", fmt::to_string(values.zeros));
    add("nonzero_mean", number_cell(values.nonzero_mean()));
  }
};

/// With no `looks`, only its headings are of use.
RegionLine line_of_region(const Scene& scene, const RegionTable& table, const RegionRow& row,
                          const RegionLooks* looks) {
  RegionLine line;
  line.add("label", fmt::to_string(row.key.id));
  line.add("name", looks != nullptr ? text_cell(looks->name(row.key)) : "");
  line.add("colour", looks != nullptr ? colour_text(looks->colour(row.key)) : "");
  line.add(table.map ? "layer" : "surface", fmt::to_string(table.shown_layer(row)));
  line.add("voxels", fmt::to_string(row.region.voxels));
  line.add("volume", number_cell(row.region.volume));
  line.add("mesh_volume", number_cell(row.mesh ? row.mesh->volume : std::nullopt));
  line.add("mesh_area", row.mesh ? number_cell(row.mesh->area) : "");
  line.add_place("centroid", shown_position(scene, row.region.centroid));
  const glm::dvec3 one = shown_position(scene, row.region.bounds[0]);
  const glm::dvec3 other = shown_position(scene, row.region.bounds[1]);
  line.add_place("low", glm::min(one, other));
  line.add_place("high", glm::max(one, other));
  if (table.has_intensity) line.add_intensity(scene, row);
  line.add("unit", looks != nullptr ? text_cell(looks->volume(row.key).units) : "");
  line.add("coordinates", std::string(coordinates_name(scene)));
  if (table.map) line.add("mesh_style", std::string(enum_entry(scene.label_maps()[*table.map].style).name));
  if (table.has_intensity) line.add("values_of", text_cell(row.values_of));
  return line;
}

}  // namespace

std::string region_table_text(const Scene& scene, const RegionTable& table, char separator) {
  const RegionLooks looks(scene, table);
  const auto joined = [&](const std::vector<std::string>& cells) {
    return fmt::format("{}\n", fmt::join(cells, {&separator, 1}));
  };
  std::string text = joined(line_of_region(scene, table, {}, nullptr).headings);
  for (const RegionRow& row : table.rows) text += joined(line_of_region(scene, table, row, &looks).cells);
  return text;
}

}  // namespace isolens
