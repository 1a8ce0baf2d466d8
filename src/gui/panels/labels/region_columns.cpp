#include "gui/panels/labels/region_columns.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>

#include "gui/common/text.h"
#include "scene/coordinates.h"
#include "volume/positions.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {

namespace {

constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
constexpr float place_width = 140;

template <double LabelIntensity::* Member>
double intensity_of(const RegionRow& row) {
  return row.intensity.samples > 0 ? row.intensity.*Member : no_value;
}

}  // namespace

std::string RegionColumn::text(const Scene& scene, const RegionRow& row) const {
  const double number = value(row);
  if (std::isnan(number)) return {};
  if (place == nullptr)
    return number >= 1e4 && number < 1e15 ? format_count(std::llround(number)) : format_number(number, 5);
  const glm::dvec3 point = shown_position(scene, place(row));
  const int decimals = std::clamp(
      static_cast<int>(std::ceil(0.99 - std::log10(smallest_spacing(*scene.first_volume())))), 0, 12);
  return fmt::format("{0:.{3}f}, {1:.{3}f}, {2:.{3}f}", point.x, point.y, point.z, decimals);
}

std::vector<RegionColumn> region_columns(const Scene& scene, const RegionTable& table) {
  const std::string unit = printable(unit_symbol(*scene.first_volume()));
  const auto in_units = [&](const std::string& title, std::string_view power) {
    return unit.empty() ? title : fmt::format("{}, {}{}", title, unit, power);
  };
  const std::string axes =
      in_units("", "") +
      (coordinates_name(scene).empty() ? "" : fmt::format(", {}", coordinates_name(scene)));
  std::vector<RegionColumn> columns{
      {"Voxels", [](const RegionRow& row) { return static_cast<double>(row.region.voxels); }, nullptr, 68},
      {in_units("Volume", "³"), [](const RegionRow& row) { return row.region.volume; }, nullptr, 98}};
  // With no spacing, the two are the same number.
  if (std::ranges::none_of(scene.sources,
                           [](const SceneSource& source) { return source.volume->has_geometry; }))
    columns.pop_back();
  if (table.has_intensity && table.map) {
    columns.insert(columns.end(), {{"Mean", intensity_of<&LabelIntensity::mean>, nullptr, 56},
                                   {"SD", intensity_of<&LabelIntensity::deviation>, nullptr, 56},
                                   {"Min", intensity_of<&LabelIntensity::min>, nullptr, 56},
                                   {"Max", intensity_of<&LabelIntensity::max>, nullptr, 56}});
  } else if (table.has_intensity) {
    const auto peak = [](const RegionRow& row) { return row.intensity.samples > 0 ? row.peak() : no_value; };
    columns.insert(columns.end(), {{"Mean", intensity_of<&LabelIntensity::mean>, nullptr, 56},
                                   {"Peak", peak, nullptr, 56},
                                   {"Peak at" + axes, peak,
                                    [](const RegionRow& row) { return row.peak_place(); }, place_width}});
  }
  if (table.masked_rows > 0) {
    columns.insert(
        std::ranges::find(columns, "Mean", &RegionColumn::title) + 1,
        {.title = "Nonzero mean",
         .value = [](const RegionRow& row) { return row.intensity.nonzero_mean().value_or(no_value); },
         .help = "The measured volume is masked with zeros. They count in the other columns, but not in this "
                 "one."});
  }
  columns.insert(
      columns.end(),
      {{in_units("Mesh volume", "³"),
        [](const RegionRow& row) { return row.mesh ? row.mesh->volume.value_or(no_value) : no_value; },
        nullptr, 98},
       {in_units("Mesh area", "²"),
        [](const RegionRow& row) { return row.mesh ? row.mesh->area : no_value; }},
       {"Centroid" + axes, [](const RegionRow& row) { return row.region.centroid.z; },
        [](const RegionRow& row) { return row.region.centroid; }, place_width}});
  return columns;
}

}  // namespace isolens::gui
