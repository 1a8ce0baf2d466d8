// The measures of a label map's labels, or of the connected pieces of a surface.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "render/pipeline.h"
#include "volume/labels/label_intensities.h"

namespace isolens {

struct RegionRow {
  /// Pieces are numbered from 1, the largest first, and their layer is their surface's place in the scene.
  LabelKey key;
  LabelRegion region;
  /// Its number of pieces is not counted.
  std::optional<SurfaceSummary> mesh;
  LabelIntensity intensity;
  /// This names the volume, and the channel or frame of it, whose values `intensity` describes.
  std::string values_of;
  /// The peak is the least value, and not the greatest.
  bool peaks_below = false;

  double peak() const { return peaks_below ? intensity.min : intensity.max; }
  const glm::dvec3& peak_place() const {
    return peaks_below ? intensity.place_of_min : intensity.place_of_max;
  }
};

struct RegionTable {
  /// This is the place in the scene of the label map. With none, the rows are pieces.
  std::optional<size_t> map;
  bool has_intensity = false;
  std::vector<RegionRow> rows;
  /// The means of this many rows count zeros that only stand for a mask.
  size_t masked_rows = 0;

  /// People count the layers of labels from 0, and the surfaces of pieces from 1.
  int shown_layer(const RegionRow& row) const { return row.key.layer + (map ? 0 : 1); }
};

struct IntensitySource {
  std::shared_ptr<const Volume> volume;
  int frame = 0;

  bool operator==(const IntensitySource&) const = default;
};

/// Sets the table's `masked_rows`, once its rows are measured.
void count_masked_rows(RegionTable& table, const IntensitySource& intensity, const Progress& progress);

/// Measures the voxels of every label of every layer, less what lassos cut away. It needs no back end.
RegionTable measure_labels(const Scene& scene, size_t map, const IntensitySource& intensity,
                           const Progress& progress);

/// Measures each label's whole, closed mesh too, in the map's style.
void add_mesh_measures(Pipeline& pipeline, const Scene& scene, RegionTable& table);

/// Measures the voxels within each piece of these surfaces, as they are cut and cleaned. With no `intensity`,
/// each surface's own volume gives it.
RegionTable measure_pieces(Pipeline& pipeline, Scene scene, std::span<const size_t> surfaces,
                           const IntensitySource& intensity, const Progress& progress);

}  // namespace isolens
