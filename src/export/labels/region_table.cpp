#include "export/labels/region_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "export/labels/piece_voxels.h"
#include "scene/labels/label_maps.h"
#include "scene/renderings.h"
#include "scene/shown_voxels.h"

namespace isolens {
namespace {

std::string title_of(const IntensitySource& intensity) {
  if (!intensity.volume) return {};
  const Volume& volume = *intensity.volume;
  const FrameId frame = volume.frame_id(intensity.frame);
  std::string title = volume.name;
  if (volume.channel_count() > 1) title += ": " + channel_title(volume, frame.channel);
  if (volume.time_steps() > 1) title += fmt::format(": frame {}", frame.time);
  return title;
}

/// Appends a row for each region, and returns those rows.
std::span<RegionRow> add_rows(RegionTable& table, const Volume& volume, int frame, int layer,
                              const IntensitySource& intensity, const Progress& progress) {
  const std::shared_ptr<const LabelIndex> index = volume.label_index(frame, progress);
  const std::vector<LabelRegion>& regions = index->regions();
  std::vector<LabelIntensity> values(regions.size());
  if (intensity.volume)
    values = measure_intensities(volume, *index, *intensity.volume, intensity.frame, progress);
  const std::string title = title_of(intensity);
  for (size_t region = 0; region < regions.size(); ++region)
    table.rows.push_back({{layer, regions[region].id}, regions[region], std::nullopt, values[region], title});
  return std::span(table.rows).last(regions.size());
}

}  // namespace

void count_masked_rows(RegionTable& table, const IntensitySource& intensity, const Progress& progress) {
  const auto count =
      std::ranges::count_if(table.rows, [](const RegionRow& row) { return row.intensity.zeros > 0; });
  if (count > 0 && intensity.volume && is_masked_with_zeros(*intensity.volume, intensity.frame, progress))
    table.masked_rows = static_cast<size_t>(count);
}

RegionTable measure_labels(const Scene& scene, size_t map, const IntensitySource& intensity,
                           const Progress& progress) {
  const LabelMap& labels = scene.label_maps().at(map);
  const std::shared_ptr<const Volume> volume = shown_volume(scene, labels);
  RegionTable table{map, intensity.volume != nullptr, {}};
  for (int layer = 0; layer < label_layers(*volume); ++layer)
    add_rows(table, *volume, frame_of_layer(*volume, labels, layer), layer, intensity, progress);
  count_masked_rows(table, intensity, progress);
  return table;
}

void add_mesh_measures(Pipeline& pipeline, const Scene& scene, RegionTable& table) {
  if (!table.map) return;
  SceneSurfaces surfaces = pipeline.surfaces(scene);
  for (size_t row = 0; row < table.rows.size();) {
    for (const SurfaceSummary& summary : surfaces.summarise_labels({*table.map, table.rows[row].key.layer}))
      table.rows.at(row++).mesh = summary;
  }
}

RegionTable measure_pieces(Pipeline& pipeline, Scene scene, std::span<const size_t> surfaces,
                           const IntensitySource& intensity, const Progress& progress) {
  // Voxels are counted between the walls of a closed surface, on the grid as it is stored.
  scene.cap = true;
  scene.wrap = false;
  scene.drop_nan = false;
  RegionTable table{.has_intensity = true};
  SceneSurfaces meshes = pipeline.surfaces(scene);
  for (const size_t index : surfaces) {
    const Surface& surface = scene.surfaces().at(index);
    const std::shared_ptr<const Volume>& volume = scene.volume(surface.source);
    const PieceVoxels pieces = find_piece_voxels(scene, surface, meshes.mesh(index, true));
    const IntensitySource values = intensity.volume ? intensity : IntensitySource{volume, surface.frame};
    const std::span rows = add_rows(table, pieces.labels, 0, static_cast<int>(index), values, progress);
    for (RegionRow& row : rows) {
      row.mesh = pieces.meshes[row.key.id - 1];
      row.peaks_below = surface.inside == Inside::below && (!intensity.volume || intensity.volume == volume);
    }
  }
  count_masked_rows(table, intensity, progress);
  return table;
}

}  // namespace isolens
