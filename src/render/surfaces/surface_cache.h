#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "kernels/device_volume.h"
#include "mesh/measures.h"
#include "render/surfaces/slabs.h"
#include "render/voxels/prepared_voxels.h"

namespace isolens {

class MeshEditor;
class VoxelCache;

/// The volumes and meshes of the latest scene, in the back end's memory. When they do not fit there it keeps
/// none, and extracts them slab by slab whenever they are needed. A hidden surface is an empty mesh.
class SurfaceCache {
 public:
  explicit SurfaceCache(kernels::Backend& backend);
  SurfaceCache(const SurfaceCache&) = delete;
  SurfaceCache& operator=(const SurfaceCache&) = delete;
  ~SurfaceCache();

  /// Drops what the scene no longer shows. True when any surface has changed. One that has only moved in the
  /// list keeps its mesh.
  bool choose(const Scene& scene);
  /// It goes up whenever `choose` returns true.
  uint64_t generation() const { return generation_; }

  /// Loads what is new. True when any mesh is stale.
  bool load();
  /// Queues smoothing, marching cubes and the edits for the stale meshes; they stay stale until
  /// `mark_fresh`.
  void queue_extractions();
  void mark_fresh();

  /// A volume rendering shares its frame with the surfaces. It is loaded whole, even while they stream.
  std::shared_ptr<const PreparedVoxels> voxels(const VoxelRecipe& recipe);

  /// Loads and smooths the frames that `next` shows, if there is room to spare.
  void load_ahead(const Scene& next);

  /// Frees the frames that are not shown. With none of those, frees everything and turns to slabs, or to
  /// thinner ones, until a surface changes. False when they are as thin as can be.
  bool thin_slabs();
  bool is_streaming() const { return layers_per_slab_ != whole; }

  /// A whole mesh is one part, which may still be queued.
  void for_each_part(const Scene& scene, size_t surface,
                     const std::function<void(const DeviceMeshPart&)>& visit);
  /// Takes one of those parts' mesh. The codes are 1 on caps and 0 elsewhere, and last until the next call.
  const uint32_t* queue_cap_codes(size_t surface, const kernels::DeviceMesh& mesh);

  /// The counts of a fresh mesh, or of the slabs that were last visited. A hidden surface has none.
  std::optional<MeshCounts> known_counts(size_t surface) const;
  /// These need no fresh mesh, but use one.
  Mesh download(const Scene& scene, size_t surface, bool with_edges);
  SurfaceSummary summarise(const Scene& scene, size_t surface);

 private:
  static constexpr int whole = INT_MAX;

  struct CachedSurface;

  void hand_meshes_to(std::vector<CachedSurface>& chosen);
  MeshEditor& editor();
  void queue_extraction(CachedSurface& cached, bool with_edges, kernels::DeviceMesh& mesh);
  void queue_lift(const CachedSurface& cached, const kernels::DeviceMesh& mesh);
  /// The surface's own mesh if that will do, and else `scratch`, extracted for the purpose.
  const kernels::DeviceMesh& finished_mesh(CachedSurface& cached, bool with_edges,
                                           std::unique_ptr<kernels::DeviceMesh>& scratch);
  Mesh gather(const Scene& scene, size_t surface, bool with_edges);

  kernels::Backend& backend_;
  std::vector<SceneSource> sources_;
  std::vector<VoxelRecipe> rendered_;
  std::unique_ptr<VoxelCache> voxels_;
  std::vector<CachedSurface> surfaces_;
  std::unique_ptr<MeshEditor> editor_;
  std::unique_ptr<kernels::DeviceMesh> measured_mesh_;
  kernels::Buffer<uint32_t> cap_codes_{backend_.memory()};
  uint64_t generation_ = 0;
  int layers_per_slab_ = whole;
  bool has_dropped_spare_ = false;
};

}  // namespace isolens
