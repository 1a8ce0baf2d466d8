#pragma once

#include "core/scene.h"
#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "pipeline/kernel_inputs.h"

namespace isolens::fit {

/// The first surface of a scene, for the kernels that Pipeline does not call. Later scenes may differ in
/// anything but the volume and its frame.
class LiveSurface {
 public:
  LiveSurface(kernels::Backend& backend, const Scene& scene)
      : backend_(backend),
        source_(scene.volumes.at(scene.surfaces.front().volume)),
        host_voxels_(source_->voxels(scene.surfaces.front().frame)),
        volume_(backend, host_voxels_),
        mesh_(backend.memory()) {}

  void extract(const Scene& scene) {
    options_ = surface_options(scene, scene.surfaces.front());
    options_.edge_ids = true;
    backend_.run([&] { backend_.extract(volume_, options_, mesh_); });
  }

  kernels::Batch batch(const Scene& scene) const {
    kernels::Batch batch = Lens(scene).batch(*source_, kernels::Primitive::triangles);
    batch.mesh = mesh_.view();
    batch.mesh.capacity = mesh_.size;
    return batch;
  }

  const Volume& source() const { return *source_; }
  const kernels::Voxels& host_voxels() const { return host_voxels_; }
  const kernels::DeviceVolume& volume() const { return volume_; }
  const kernels::SurfaceOptions& options() const { return options_; }
  const kernels::DeviceMesh& mesh() const { return mesh_; }

 private:
  kernels::Backend& backend_;
  std::shared_ptr<const Volume> source_;
  kernels::Voxels host_voxels_;
  kernels::DeviceVolume volume_;
  kernels::SurfaceOptions options_;
  kernels::DeviceMesh mesh_;
};

}  // namespace isolens::fit
