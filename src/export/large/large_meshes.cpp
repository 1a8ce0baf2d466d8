#include "export/large/large_meshes.h"

#include <utility>

#include "export/large/box_stream.h"
#include "export/large/finest_sources.h"
#include "render/detail/subject.h"
#include "render/voxels/prepared_voxels.h"
#include "scene/labels/label_maps.h"
#include "scene/shown_voxels.h"
#include "volume/labels/label_index.h"

namespace isolens {
namespace {

/// Slabs need room for the slices of a whole chunk, and for so many more with their meshes.
constexpr size_t slices_in_slab = 128;
/// A frame beyond this is likely to be sparse, and only boxes pass over what is not stored.
constexpr size_t most_slab_frame_bytes = size_t{64} << 30;

/// A mesh that is being gathered, and its area without caps.
struct Gathered {
  MeshWelder welder;
  double area = 0;
};

/// `extract` gives the meshes of a box's scene, by their numbers. With caps it is called again without them.
using Extract = std::function<std::map<int64_t, Mesh>(const Scene&)>;

void gather_box(StreamedBox& box, const Extract& extract, std::map<int64_t, Gathered>& all) {
  const bool has_caps = box.scene.cap;
  for (auto& [number, mesh] : extract(box.scene)) {
    box.keep_own_faces(mesh);
    if (mesh.faces.empty()) continue;
    all[number].welder.add(box, mesh);
    if (!has_caps) all[number].area += measure(mesh).area;
  }
  box.scene.cap = false;
  for (auto& [number, mesh] : has_caps ? extract(box.scene) : std::map<int64_t, Mesh>()) {
    box.keep_own_faces(mesh);
    if (!mesh.faces.empty()) all[number].area += measure(mesh).area;
  }
}

/// A box of one value has no wall, so it gives a mesh only where caps close it.
std::function<bool(double)> gives_no_mesh(const Scene& scene, Subject subject) {
  return [has_caps = scene.cap, subject = std::move(subject)](double value) {
    return !has_caps || !subject.encloses({value, value});
  };
}

bool needs_boxes(const Pipeline& pipeline, const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volume(surface.source);
  return surface.visible && volume.is_large() && !surface.pieces.hides_pieces() &&
         (volume.bytes_per_frame() > most_slab_frame_bytes ||
          volume.bytes_per_frame() / volume.dims.z *
                  (slices_in_slab + volume.voxel_source()->chunk_dims(0).z) >
              pipeline.memory_size());
}

LabelMeshes::Made mesh_in_boxes(Pipeline& pipeline, const Scene& scene, const Surface& surface,
                                Progress& progress) {
  const std::shared_ptr<const Volume> volume = shown_volume(scene, surface);
  const auto is_empty = gives_no_mesh(scene, {.level = surface.level, .inside = surface.inside});
  std::map<int64_t, Gathered> all;
  for_each_box(
      {scene, *volume, surface.frame, blur_reach(surface.smoothing), is_empty}, pipeline.memory_size(),
      progress, [&](StreamedBox& box) {
        box.scene.items.add(Surface{.source = box.scene.sources.front().id,
                                    .level = surface.level,
                                    .inside = surface.inside,
                                    .crop = box.crop_within(surface.crop),
                                    .smoothing = surface.smoothing});
        gather_box(
            box,
            [&](const Scene& small) { return std::map<int64_t, Mesh>{{0, pipeline.mesh(small, 0, true)}}; },
            all);
      });
  return {all[0].welder.take(volume->index_to_world), all[0].area};
}

std::map<int64_t, Gathered> labels_in_boxes(Pipeline& pipeline, const Scene& scene, const LabelMap& map,
                                            Progress& progress) {
  const auto is_empty = gives_no_mesh(scene, {});
  std::map<int64_t, Gathered> all;
  for_each_box(
      {scene, *shown_volume(scene, map), map.frame, 0, is_empty}, pipeline.memory_size(), progress,
      [&](StreamedBox& box) {
        box.scene.items.add(LabelMap{
            .source = box.scene.sources.front().id, .crop = box.crop_within(map.crop), .shown = map.shown});
        gather_box(box, [&](const Scene& small) { return meshes_by_label(pipeline, small); }, all);
      });
  return all;
}

}  // namespace

ExportedMeshes make_exported_meshes(Pipeline& pipeline, const Scene& scene, int smoothing_passes,
                                    bool with_edges, Progress& progress) {
  Scene rest = with_finest_sources(scene);
  std::map<size_t, LabelMeshes::Made> streamed;
  for (size_t index = 0; index < rest.surfaces().size(); ++index) {
    if (needs_boxes(pipeline, rest, rest.surfaces()[index]))
      streamed[index] = mesh_in_boxes(pipeline, rest, rest.surfaces()[index], progress);
  }
  // The smooth style needs all of a label at once, so such a map is loaded whole and not streamed.
  const auto is_streamed = [&](const LabelMap& map) {
    return map.visible && rest.volume(map.source)->is_large() && !rest.volume(map.source)->has_label_layers &&
           map.style == LabelStyle::exact && smoothing_passes == 0;
  };
  for (const LabelMap& map : rest.label_maps()) {
    if (!is_streamed(map)) continue;
    std::vector<LabelRegion> labels;
    for (auto& [id, gathered] : labels_in_boxes(pipeline, rest, map, progress)) {
      streamed[rest.surfaces().size() + labels.size()] = {
          gathered.welder.take(rest.volume(map.source)->index_to_world), gathered.area};
      labels.push_back({id});
    }
    std::ranges::move(label_surfaces(rest, map, 0, labels), std::back_inserter(rest.surfaces()));
  }
  if (std::erase_if(rest.label_maps(), is_streamed) > 0) {
    forget_removed_items(rest);
    rest.items.assign_ids();
  }
  for (const auto& [index, made] : streamed) rest.surfaces()[index].visible = false;
  LabelMeshes all = make_label_meshes(pipeline, rest, smoothing_passes, with_edges);
  for (const auto& [index, made] : streamed) all.scene.surfaces()[index].visible = true;
  all.made.merge(streamed);
  return {std::move(rest), std::move(all)};
}

}  // namespace isolens
