#pragma once

#include "render/draw/lens.h"
#include "render/surfaces/extraction_options.h"
#include "render/surfaces/piece_finder.h"
#include "render/voxels/prepared_voxels.h"
#include "scene/scene.h"

namespace isolens::fit {

/// The first surface of a scene, for the kernels that Pipeline does not call. Later scenes may differ in
/// anything but its VoxelRecipe.
class LiveSurface {
 public:
  LiveSurface(kernels::Backend& backend, const Scene& scene)
      : LiveSurface(backend, voxel_recipe(scene, scene.surfaces().front())) {}

  void extract(const Scene& scene) {
    const Surface& surface = scene.surfaces().front();
    const bool is_filtered = surface.pieces.hides_pieces();
    options_ = surface_options(scene, surface);
    options_.edge_ids = true;
    backend_.run([&] {
      voxels_.queue_extraction(backend_, options_, mesh_);
      if (is_filtered) finder_.queue_filter(mesh_, true, surface.pieces, source());
    });
    if (is_filtered) read_size(mesh_);
  }

  kernels::Batch batch(const Scene& scene) const {
    kernels::Batch batch = Lens(scene).batch(source().index_to_world, kernels::Primitive::triangles);
    batch.mesh = mesh_.view();
    batch.mesh.capacity = mesh_.size;
    return batch;
  }

  /// Voxels that were made on a GPU are fetched once.
  kernels::Voxels host_voxels() const {
    if (voxels_.recipe().is_plain()) {
      frame_ = source().load_frame(voxels_.recipe().frame);
      return frame_.voxels();
    }
    kernels::Voxels voxels = volume().voxels();
    if (backend_.memory()->is_host()) return voxels;
    if (fetched_.empty()) {
      fetched_.resize(voxels_.box().count() *
                      (voxels.type == ScalarType::f64 ? sizeof(double) : sizeof(float)));
      backend_.memory()->copy(fetched_.data(), voxels.data, fetched_.size());
    }
    voxels.data = fetched_.data();
    return voxels;
  }

  const Volume& source() const { return *voxels_.recipe().volume; }
  const kernels::DeviceVolume& volume() const { return voxels_.device_volume(); }
  const kernels::SurfaceOptions& options() const { return options_; }
  const kernels::DeviceMesh& mesh() const { return mesh_; }

 private:
  LiveSurface(kernels::Backend& backend, const VoxelRecipe& recipe)
      : backend_(backend), voxels_(backend, recipe, recipe.whole_box()) {}

  kernels::Backend& backend_;
  PreparedVoxels voxels_;
  mutable FrameVoxels frame_;
  mutable std::vector<std::byte> fetched_;
  kernels::SurfaceOptions options_;
  kernels::DeviceMesh mesh_{backend_.memory()};
  PieceFinder finder_{backend_};
};

}  // namespace isolens::fit
