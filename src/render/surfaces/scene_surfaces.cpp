#include "render/surfaces/scene_surfaces.h"

#include "render/memory_retry.h"

namespace isolens {

void SceneSurfaces::extract() {
  if (!is_extracted_ && context_.surfaces.load()) context_.extract();
  is_extracted_ = true;
}

Mesh SceneSurfaces::mesh(size_t surface, bool with_edges) {
  return retry_.run({scene_}, [&] {
    // The cached meshes have no edge ids, so one with them is extracted for the purpose.
    if (!with_edges) extract();
    return context_.surfaces.download(scene_, surface, with_edges);
  });
}

uint64_t SceneSurfaces::count_triangles(size_t surface) {
  return retry_.run({scene_}, [&] {
    extract();
    context_.surfaces.for_each_part(scene_, surface, [](const DeviceMeshPart&) {});
    return context_.surfaces.known_counts(surface).value_or(MeshCounts{}).faces;
  });
}

SurfaceSummary SceneSurfaces::summarise(size_t surface) {
  return retry_.run({scene_}, [&] {
    extract();
    return context_.surfaces.summarise(scene_, surface);
  });
}

std::vector<Mesh> SceneSurfaces::label_meshes(const LabelMesh& layer, bool with_edges) {
  return retry_.run({scene_}, [&] { return context_.labels.download(layer, with_edges); });
}

std::vector<SurfaceSummary> SceneSurfaces::summarise_labels(const LabelMesh& layer) {
  return retry_.run({scene_}, [&] { return context_.labels.measure(layer); });
}

}  // namespace isolens
