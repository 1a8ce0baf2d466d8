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

std::string region_table_text(const Scene& scene, const RegionTable& table, char separator) {
  const RegionLooks looks(scene, table);
  const auto line = [&](const RegionRow& row, bool is_heading) {
    std::vector<std::string> cells;
    const auto add = [&](std::string_view heading, std::string cell) {
      cells.push_back(is_heading ? std::string(heading) : std::move(cell));
    };
    const auto add_place = [&](std::string_view heading, std::optional<glm::dvec3> place) {
      for (int axis = 0; axis < 3; ++axis)
        add(fmt::format("{}_{}", heading, "xyz"[axis]), place ? number_cell((*place)[axis]) : "");
    };
    const bool is_row = !is_heading;
    add("label", fmt::to_string(row.key.id));
    add("name", is_row ? text_cell(looks.name(row.key)) : "");
    add("colour", is_row ? colour_text(looks.colour(row.key)) : "");
    add(table.map ? "layer" : "surface", fmt::to_string(row.key.layer + (table.map ? 0 : 1)));
    add("voxels", fmt::to_string(row.region.voxels));
    add("volume", number_cell(row.region.volume));
    add("mesh_volume", number_cell(row.mesh ? row.mesh->volume : std::nullopt));
    add("mesh_area", row.mesh ? number_cell(row.mesh->area) : "");
    add_place("centroid", shown_position(scene, row.region.centroid));
    const glm::dvec3 one = shown_position(scene, row.region.bounds[0]);
    const glm::dvec3 other = shown_position(scene, row.region.bounds[1]);
    add_place("low", glm::min(one, other));
    add_place("high", glm::max(one, other));
    if (table.has_intensity) {
      const LabelIntensity& values = row.intensity;
      const auto add_value = [&](std::string_view heading, double value) {
        add(heading, values.samples > 0 ? number_cell(value) : "");
      };
      add_value("mean", values.mean);
      add_value("std", values.deviation);
      add_value("min", values.min);
      add_value("max", values.max);
      add_place("peak",
                values.samples > 0 ? std::optional(shown_position(scene, row.peak_place())) : std::nullopt);
      add("sampled_voxels", fmt::to_string(values.samples));
    }
    add("unit", is_row ? text_cell(looks.volume(row.key).units) : "");
    add("coordinates", std::string(coordinates_name(scene)));
    if (table.map) add("mesh_style", std::string(enum_entry(scene.label_maps()[*table.map].style).name));
    return fmt::format("{}\n", fmt::join(cells, {&separator, 1}));
  };
  std::string text = line({}, true);
  for (const RegionRow& row : table.rows) text += line(row, false);
  return text;
}

}  // namespace isolens
