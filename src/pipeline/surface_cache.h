#pragma once

#include <memory>
#include <vector>

#include "core/scene.h"
#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"

namespace isolens {

/// The volumes and meshes of the latest scene, in the back end's memory.
class SurfaceCache {
 public:
  explicit SurfaceCache(kernels::Backend& backend) : backend_(backend) {}

  /// Drops what the scene no longer shows and loads what is new. True when any mesh is stale.
  bool prepare(const Scene& scene);
  /// Queues marching cubes for the stale meshes; they stay stale until `mark_fresh`.
  void queue_extractions();
  void mark_fresh();

  const kernels::DeviceMesh& mesh(size_t surface) const { return *surfaces_.at(surface).mesh; }

 private:
  struct LoadedFrame {
    /// The CPU back end reads these voxels in place.
    std::shared_ptr<const Volume> volume;
    int frame;
    kernels::DeviceVolume on_device;

    LoadedFrame(kernels::Backend& backend, const std::shared_ptr<const Volume>& source, int index)
        : volume(source), frame(index), on_device(backend, source->voxels(index)) {}
  };

  struct CachedSurface {
    std::shared_ptr<const LoadedFrame> source;
    kernels::SurfaceOptions options;
    std::unique_ptr<kernels::DeviceMesh> mesh;
    bool is_fresh = false;
  };

  std::shared_ptr<const LoadedFrame> find_loaded(const Scene& scene, const Surface& surface) const;

  kernels::Backend& backend_;
  std::vector<CachedSurface> surfaces_;
};

}  // namespace isolens
