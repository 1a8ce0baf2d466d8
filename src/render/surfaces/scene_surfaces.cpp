#include "render/surfaces/scene_surfaces.h"

#include "render/memory_retry.h"

namespace isolens {

void SceneSurfaces::extract() {
  if (!is_extracted_ && context_.surfaces.load(Purpose::meshes)) context_.extract();
  is_extracted_ = true;
}

Mesh SceneSurfaces::mesh(size_t surface, bool with_edges) {
  return retry_.run({scene_}, [&] {
    // The cached meshes have no edge ids, so one with them is extracted for the purpose.
    if (!with_edges) extract();
    return context_.surfaces.download(scene_, surface, with_edges);
  });
}

MeshCounts SceneSurfaces::count(size_t surface) {
  return retry_.run({scene_}, [&] {
    if (context_.surfaces.needs_mesh_to_count(surface)) context_.extract();
    return context_.surfaces.count(scene_, surface);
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
