#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/backend.h"
#include "mesh/measures.h"
#include "render/labels/label_palette.h"
#include "render/surfaces/slabs.h"
#include "render/voxels/device_voxels.h"
#include "scene/draw_list.h"

namespace isolens {

class Detail;

/// The label maps of the latest scene, with their meshes and colours, in the back end's memory.
class LabelCache {
 public:
  LabelCache(kernels::Backend& backend, Detail& detail);
  LabelCache(const LabelCache&) = delete;
  LabelCache& operator=(const LabelCache&) = delete;
  ~LabelCache();

  /// Drops what the scene no longer holds, and works out the palettes. It allocates nothing on the back end.
  void choose(const Scene& scene);
  /// It goes up whenever a mesh that is drawn changes.
  uint64_t generation() const { return generation_; }

  bool has_stale_mesh() const;
  /// Extracts the stale meshes, and waits for them.
  void extract();
  /// Frees what is not drawn.
  void trim();

  /// An unchanged palette stays the same object.
  std::shared_ptr<const LabelPalette> palette(const LabelMesh& mesh) const;
  /// Gives the batch each part of its mesh, which must be fresh. With `is_coloured` it takes the palette's
  /// materials too.
  void for_each_batch(const LabelMesh& mesh, kernels::Batch batch, bool is_coloured,
                      const std::function<void(const kernels::Batch&)>& draw);
  /// Whether any mesh may come in several parts, or in none.
  bool has_parts() const;
  void drop_tiled_meshes();
  /// These two are what slices read.
  const DeviceVoxels& codes(const LabelMesh& mesh);
  const Colour* slice_colours(const LabelMesh& mesh);

  /// Sums the meshes that are drawn.
  MeshCounts counts(const std::optional<LabelMesh>& only = std::nullopt) const;
  /// Both are as in LabelExtractor, and need no fresh mesh.
  std::vector<Mesh> download(const LabelMesh& mesh, bool with_edges);
  std::vector<SurfaceSummary> measure(const LabelMesh& mesh);

 private:
  struct Layer;

  Layer& layer_of(const LabelMesh& mesh) const;

  kernels::Backend& backend_;
  Detail& detail_;
  std::vector<std::unique_ptr<Layer>> layers_;
  uint64_t generation_ = 0;
};

}  // namespace isolens
