#pragma once

#include <cstdint>

#include "mesh/measures.h"
#include "mesh/mesh.h"
#include "scene/draw_list.h"
#include "scene/scene.h"

namespace isolens {

class MemoryRetry;
struct RenderContext;

/// The meshes of one scene's surfaces, by their place in its list. A call costs the same however many
/// surfaces there are. It refers to the scene, and lasts until its pipeline is next used. A hidden surface is
/// empty.
class SceneSurfaces {
 public:
  SceneSurfaces(RenderContext& context, MemoryRetry& retry, const Scene& scene)
      : context_(context), retry_(retry), scene_(scene) {}

  /// Copies the mesh to the host.
  Mesh mesh(size_t surface, bool with_edges = false);
  /// It makes no mesh unless a picture of the surface would need one.
  kernels::MeshCounts count(size_t surface);
  /// Measures the mesh where it lies, on the back end.
  SurfaceSummary summarise(size_t surface);

  /// Gives a mesh for each shown label of a layer, in the order of their numbers.
  std::vector<Mesh> label_meshes(const LabelMesh& layer, bool with_edges);
  /// Measures the whole, closed mesh of every label of a layer, in the same order.
  std::vector<SurfaceSummary> summarise_labels(const LabelMesh& layer);

 private:
  void extract();

  RenderContext& context_;
  MemoryRetry& retry_;
  const Scene& scene_;
  bool is_extracted_ = false;
};

}  // namespace isolens
