#include "export/labels/label_meshes.h"

#include <bit>
#include <set>

#include "base/chunks.h"
#include "mesh/measures.h"
#include "mesh/pinched_edges.h"
#include "render/labels/smooth_net.h"
#include "scene/labels/label_maps.h"
#include "scene/shown_voxels.h"
#include "volume/positions.h"

namespace isolens {
namespace {

/// A smooth label is always closed at the outer faces of the volume's voxels, where it is flat.
double area_on_borders(const Mesh& mesh, const Volume& volume) {
  const glm::vec3 first = even_position(volume, glm::dvec3(-0.5));
  const glm::vec3 last = even_position(volume, glm::dvec3(volume.dims) - 0.5);
  const auto position = [&](uint32_t vertex) { return std::bit_cast<glm::vec3>(mesh.positions[vertex]); };
  double area = 0;
  for (const auto& [a, b, c] : mesh.faces) {
    if (glm::any(glm::lessThanEqual(glm::max(position(a), glm::max(position(b), position(c))), first)) ||
        glm::any(glm::greaterThanEqual(glm::min(position(a), glm::min(position(b), position(c))), last)))
      area += glm::length(glm::cross(mesh.world_position(b) - mesh.world_position(a),
                                     mesh.world_position(c) - mesh.world_position(a))) /
              2;
  }
  return area;
}

std::vector<LabelMeshes::Made> meshes_of_layer(Pipeline& pipeline, const Scene& scene, const LabelMesh& layer,
                                               bool with_edges) {
  const LabelMap& map = scene.label_maps()[layer.map];
  const bool is_smooth = map.style == LabelStyle::smooth;
  const bool has_caps = scene.cap && (!is_smooth || scene.clip_plane || map.crop != kernels::CropBox{});
  std::vector<LabelMeshes::Made> made;
  const auto take = [&](const Scene& from, bool edges) {
    std::vector<Mesh> meshes = pipeline.surfaces(from).label_meshes(layer, edges);
    made.resize(meshes.size());
    for (size_t label = 0; label < meshes.size(); ++label) made[label].mesh = std::move(meshes[label]);
  };
  // Areas leave out the caps, so the meshes are first made without them.
  Scene open = scene;
  open.cap &= !has_caps;
  take(open, with_edges && !has_caps);
  for (LabelMeshes::Made& label : made) {
    label.is_smooth = is_smooth;
    label.area =
        measure(label.mesh).area - (is_smooth ? area_on_borders(label.mesh, *scene.volume(map.source)) : 0);
    if (has_caps) label.mesh = {};
  }
  if (has_caps) take(scene, with_edges);
  if (is_smooth) {
    for_each_chunk(made.size(), 1, [&](size_t first, size_t end) {
      for (size_t label = first; label < end; ++label) split_pinched_edges(made[label].mesh);
    });
  }
  return made;
}

/// Returns those of `ids` that share a wall with another of them.
std::set<LabelKey> touching_labels(const LabelIndex& index, const std::map<int64_t, size_t>& ids) {
  std::vector<bool> is_listed(index.code_count());
  for (const LabelRegion& region : index.regions()) is_listed[region.code] = ids.contains(region.id);
  std::vector<bool> touches(index.code_count());
  const kernels::Int3 dims = index.codes().dims;
  std::vector<uint32_t> row;
  std::vector<uint32_t> other;
  const auto compare = [&](size_t shift) {
    for (size_t x = 0; x + shift < row.size(); ++x) {
      if (row[x] != other[x + shift] && is_listed[row[x]] && is_listed[other[x + shift]])
        touches[row[x]] = touches[other[x + shift]] = true;
    }
  };
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      index.read_row(y, z, row);
      for (int axis = 0; axis < 3; ++axis) {
        index.read_row(std::min(y + (axis == 1 ? 1 : 0), dims.y - 1),
                       std::min(z + (axis == 2 ? 1 : 0), dims.z - 1), other);
        compare(axis == 0 ? 1 : 0);
      }
    }
  }
  std::set<LabelKey> touching;
  for (const LabelRegion& region : index.regions()) {
    if (touches[region.code]) touching.insert({0, region.id});
  }
  return touching;
}

void smooth_touching_surfaces(Pipeline& pipeline, const Scene& scene, int passes, LabelMeshes& result) {
  using Group = std::tuple<SourceId, int, std::array<int, 6>>;
  std::map<Group, std::map<int64_t, size_t>> groups;
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    const bool is_plain = surface.visible && surface.smoothing == 0 && !surface.pieces.hides_pieces();
    if (is_plain && surface.inside == Inside::label &&
        scene.volume(surface.source)->holds_labels(surface.frame))
      groups[{surface.source, surface.frame, std::bit_cast<std::array<int, 6>>(surface.crop)}].emplace(
          surface.level, index);
  }
  for (const auto& [group, ids] : groups) {
    const Surface& first = scene.surfaces()[ids.begin()->second];
    const std::shared_ptr<const Volume> volume = shown_volume(scene, first);
    const int layer = volume->has_label_layers ? first.frame : 0;
    std::set<LabelKey> touching;
    for (const LabelKey& label : touching_labels(*volume->label_index(first.frame), ids))
      touching.insert({layer, label.id});
    if (touching.empty()) continue;
    Scene joined = scene;
    joined.surfaces().clear();
    joined.label_maps() = {{.source = first.source,
                            .frame = first.frame,
                            .style = LabelStyle::smooth,
                            .passes = passes,
                            .crop = first.crop,
                            .shown = SharedValue(ShownLabels{touching, {}})}};
    auto label = touching.begin();
    for (LabelMeshes::Made& made : meshes_of_layer(pipeline, joined, {0, layer}, false))
      result.made.emplace(ids.at(label++->id), std::move(made));
  }
}

}  // namespace

LabelMeshes make_label_meshes(Pipeline& pipeline, const Scene& scene, int smoothing_passes, bool with_edges) {
  Scene shown = scene;
  std::erase_if(shown.label_maps(), [](const LabelMap& map) { return !map.visible; });
  LabelMeshes result{shown, {}};
  turn_labels_into_surfaces(result.scene);
  size_t next = scene.surfaces().size();
  for (size_t index = 0; index < shown.label_maps().size(); ++index) {
    LabelMap& map = shown.label_maps()[index];
    if (smoothing_passes > 0) {
      const int own = map.passes > 0 ? map.passes : usual_smoothing_passes(*shown.volume(map.source));
      map.passes = std::max(smoothing_passes, map.style == LabelStyle::smooth ? own : 0);
      map.style = LabelStyle::smooth;
    }
    for (int layer = 0; layer < label_layers(*shown.volume(map.source)); ++layer) {
      for (LabelMeshes::Made& made : meshes_of_layer(pipeline, shown, {index, layer}, with_edges))
        result.made.emplace(next++, std::move(made));
    }
  }
  if (smoothing_passes > 0) smooth_touching_surfaces(pipeline, scene, smoothing_passes, result);
  return result;
}

std::map<int64_t, Mesh> meshes_by_label(Pipeline& pipeline, const Scene& scene) {
  const std::vector<Surface> labels = label_surfaces(scene, scene.label_maps().front(), 0);
  if (labels.empty()) return {};
  std::vector<Mesh> meshes = pipeline.surfaces(scene).label_meshes({0, 0}, true);
  std::map<int64_t, Mesh> by_label;
  for (size_t place = 0; place < labels.size(); ++place)
    by_label[static_cast<int64_t>(labels[place].level)] = std::move(meshes[place]);
  return by_label;
}

}  // namespace isolens
