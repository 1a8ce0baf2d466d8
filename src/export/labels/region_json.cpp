#include "export/labels/region_json.h"

#include <nlohmann/json.hpp>

#include "export/labels/region_text.h"
#include "scene/fields/field_values.h"

namespace isolens {
namespace {

using Json = nlohmann::ordered_json;

Json row_json(const RegionRow& row, const RegionTable& table, const RegionLooks& looks) {
  const auto place = [](const glm::dvec3& point) { return Json{point.x, point.y, point.z}; };
  Json object{{"label", row.key.id},
              {"name", looks.name(row.key)},
              {"colour", colour_text(looks.colour(row.key))},
              {table.map ? "layer" : "surface", table.shown_layer(row)},
              {"voxels", row.region.voxels},
              {"volume", row.region.volume},
              {"mesh_volume", row.mesh && row.mesh->volume ? Json(*row.mesh->volume) : Json()},
              {"mesh_area", row.mesh ? Json(row.mesh->area) : Json()},
              {"centroid", place(row.region.centroid)},
              {"bounds", {place(row.region.bounds[0]), place(row.region.bounds[1])}}};
  if (!table.has_intensity) return object;
  const LabelIntensity& values = row.intensity;
  const auto known = [&](Json value) { return values.samples > 0 ? std::move(value) : Json(); };
  const std::optional<double> nonzero_mean = values.nonzero_mean();
  object.update({{"mean", known(values.mean)},
                 {"std", known(values.deviation)},
                 {"min", known(values.min)},
                 {"max", known(values.max)},
                 {"peak", known(place(row.peak_place()))},
                 {"sampled_voxels", values.samples},
                 {"min_at", known(place(values.place_of_min))},
                 {"zero_voxels", values.zeros},
                 {"nonzero_mean", nonzero_mean ? Json(*nonzero_mean) : Json()}});
  return object;
}

}  // namespace

Json region_table_json(const Scene& scene, const RegionTable& table) {
  const RegionLooks looks(scene, table);
  Json rows = Json::array();
  for (const RegionRow& row : table.rows) rows.push_back(row_json(row, table, looks));
  return rows;
}

}  // namespace isolens
