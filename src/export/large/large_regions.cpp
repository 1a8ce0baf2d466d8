#include "export/large/large_regions.h"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <map>
#include <utility>

#include "export/labels/label_meshes.h"
#include "export/large/box_stream.h"
#include "scene/shown_voxels.h"
#include "volume/large/picked_source.h"
#include "volume/large/pyramid.h"
#include "volume/positions.h"

namespace isolens {
namespace {

void add_region(LabelRegion& sum, const LabelRegion& part) {
  if (sum.voxels == 0) {
    sum = part;
    return;
  }
  sum.voxels += part.voxels;
  sum.volume += part.volume;
  sum.centroid = glm::mix(sum.centroid, part.centroid, part.volume / sum.volume);
  sum.bounds = {glm::min(sum.bounds[0], part.bounds[0]), glm::max(sum.bounds[1], part.bounds[1])};
}

/// Returns the values that lie over a box of labels, as one frame.
std::shared_ptr<const Volume> values_over(const Volume& labels, const Volume& part, const IndexBox& box,
                                          const IntensitySource& intensity, const Progress& progress) {
  const Volume& values = *intensity.volume;
  if (are_paired_by_voxel(labels, values)) return loaded_box(values, intensity.frame, box, progress);
  glm::ivec3 first(INT_MAX);
  glm::ivec3 last(0);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 voxel = nearest_voxel(
        values,
        voxel_position(values, world_position(part, glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2) *
                                                        (part.dims - 1))));
    first = glm::min(first, voxel);
    last = glm::max(last, voxel);
  }
  const IndexBox all{.dims = values.dims};
  const std::shared_ptr<Volume> over =
      loaded_box(values, intensity.frame,
                 values.stretch ? all : IndexBox::between(first, last + 1).widened(1).overlap(all), progress);
  over->stretch = values.stretch;
  over->has_geometry = true;
  return over;
}

/// Sums over the faces of one box. Positions count from the large volume's first voxel.
void add_mesh(SurfaceSummary& sum, const Mesh& mesh, const StreamedBox& box, const Volume& volume) {
  const glm::dmat3 axes(volume.index_to_world);
  const auto voxel = [&](uint32_t vertex) {
    return glm::dvec3(std::bit_cast<glm::vec3>(mesh.positions[vertex])) + glm::dvec3(box.loaded.first);
  };
  double six_volumes = 0;
  for (const auto& [first, second, third] : mesh.faces) {
    const glm::dvec3 a = voxel(first);
    const glm::dvec3 b = voxel(second);
    const glm::dvec3 c = voxel(third);
    const glm::dvec3 normal = glm::cross(axes * (b - a), axes * (c - a));
    const bool is_cap =
        glm::any(glm::lessThanEqual(glm::max(a, glm::max(b, c)), glm::dvec3(0))) ||
        glm::any(glm::greaterThanEqual(glm::min(a, glm::min(b, c)), glm::dvec3(volume.dims - 1)));
    if (!is_cap) sum.area += glm::length(normal) / 2;
    six_volumes += glm::dot(axes * a, normal);
  }
  sum.volume = sum.volume.value_or(0) + six_volumes / 6;
}

}  // namespace

RegionTable measure_large_labels(Pipeline& pipeline, const Scene& scene, const IntensitySource& intensity,
                                 Progress& progress) {
  const LabelMap& map = scene.label_maps().front();
  const std::shared_ptr<const Volume> whole = shown_volume(scene, map);
  const IndexBox kept = cropped_box(whole->dims, map.crop);
  const std::shared_ptr<Volume> volume = box_of_volume(*whole, kept);
  volume->set_pyramid(make_pyramid(*volume, whole->pyramid().sizes));
  const Scene closed{.cap = true};
  std::map<int64_t, RegionRow> rows;
  std::map<int64_t, SurfaceSummary> meshes;
  for_each_box(
      {closed, *volume, map.frame, 0, [](double value) { return value == 0; }}, pipeline.memory_size(),
      progress, [&](StreamedBox& box) {
        const std::shared_ptr<Volume> own = loaded_box(
            *box.scene.first_volume(), 0, {box.owned.first - box.loaded.first, box.owned.dims}, progress);
        own->has_geometry = true;
        const std::shared_ptr<const LabelIndex> index = own->label_index(0, progress);
        std::vector<LabelIntensity> values(index->regions().size());
        if (intensity.volume && !values.empty())
          values = measure_intensities(
              *own, *index,
              *values_over(*whole, *own, {box.owned.first + kept.first, box.owned.dims}, intensity, progress),
              0, progress);
        for (size_t place = 0; place < values.size(); ++place) {
          RegionRow& row = rows[index->regions()[place].id];
          add_region(row.region, index->regions()[place]);
          row.intensity.add(values[place]);
        }
        box.scene.items.add(LabelMap{.source = box.scene.sources.front().id});
        for (auto& [id, mesh] : meshes_by_label(pipeline, box.scene)) {
          box.keep_own_faces(mesh);
          add_mesh(meshes[id], mesh, box, *volume);
        }
      });
  RegionTable table{0, intensity.volume != nullptr, {}};
  for (auto& [id, row] : rows) {
    row.key = {0, id};
    row.mesh = meshes[id];
    table.rows.push_back(row);
  }
  count_masked_rows(table, intensity, progress);
  return table;
}

}  // namespace isolens
