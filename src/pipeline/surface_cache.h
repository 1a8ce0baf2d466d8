#pragma once

#include <memory>
#include <vector>

#include "kernels/device_volume.h"
#include "pipeline/slabs.h"

namespace isolens {

/// The volumes and meshes of the latest scene, in the back end's memory. When they do not fit there it keeps
/// none, and extracts them slab by slab whenever they are needed.
class SurfaceCache {
 public:
  explicit SurfaceCache(kernels::Backend& backend) : backend_(backend) {}

  /// Drops what the scene no longer shows. True when any surface has changed.
  bool choose(const Scene& scene);
  /// Loads what is new. True when any mesh is stale.
  bool load();
  /// Queues marching cubes for the stale meshes; they stay stale until `mark_fresh`.
  void queue_extractions();
  void mark_fresh();

  /// Frees everything and turns to slabs, or to thinner ones, until a surface changes. False when they are as
  /// thin as can be.
  bool thin_slabs();
  bool is_streaming() const { return layers_per_slab_ != whole; }

  /// A whole mesh is one piece, which may still be queued.
  void for_each_piece(const Scene& scene, size_t surface, const std::function<void(const MeshPiece&)>& visit);
  /// Of a fresh mesh, or of the slabs that were last visited.
  MeshCounts counts(size_t surface) const;
  /// It needs no fresh mesh, but uses one.
  Mesh download(const Scene& scene, size_t surface, bool with_edges);

 private:
  static constexpr int whole = INT_MAX;

  struct Source {
    /// The CPU back end reads these voxels in place.
    std::shared_ptr<const Volume> volume;
    int frame = 0;

    bool operator==(const Source&) const = default;
  };

  struct CachedSurface {
    Source source;
    kernels::SurfaceOptions options;
    std::shared_ptr<const kernels::DeviceVolume> voxels;
    std::unique_ptr<kernels::DeviceMesh> mesh;
    bool is_fresh = false;
    MeshCounts streamed;
  };

  std::shared_ptr<const kernels::DeviceVolume> find_loaded(const Source& source) const;

  kernels::Backend& backend_;
  std::vector<CachedSurface> surfaces_;
  int layers_per_slab_ = whole;
};

}  // namespace isolens
