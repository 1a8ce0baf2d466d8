// A surface is extracted from a frame as it is, or wrapped, or blurred.
#pragma once

#include <memory>
#include <optional>

#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"
#include "kernels/shared/filters/blur.h"
#include "render/voxels/device_stretch.h"
#include "scene/scene.h"

namespace isolens {

struct VoxelRecipe {
  std::shared_ptr<const Volume> volume;
  int frame = 0;
  bool wraps = false;
  double smoothing = 0;
  /// What is blurred is the mask of this label.
  std::optional<double> label;
  /// Recipes from before and after a change in place compare unequal.
  uint64_t revision = volume ? volume->revision() : 0;

  VoxelRecipe plain() const { return {.volume = volume, .frame = frame, .revision = revision}; }
  bool is_plain() const { return !wraps && smoothing == 0; }
  /// This is the type of its values, unless it is plain.
  ScalarType blurred_type() const;
  /// A wrapped grid has one voxel more along each axis.
  kernels::VoxelBox whole_box() const;
  auto operator<=>(const VoxelRecipe&) const = default;
};

/// Throws std::out_of_range or std::invalid_argument for a frame or a smoothing that cannot be.
VoxelRecipe voxel_recipe(const Scene& scene, const Surface& surface);

/// Whole slices of a plain frame, on the host.
struct HeldSlices {
  kernels::Voxels voxels;
  int first = 0;
};

/// Returns memory of the host. If that is the back end's, it counts against its limit.
std::shared_ptr<std::byte[]> host_bytes(const std::shared_ptr<kernels::Memory>& memory, size_t size);

/// No blur of this width reads further than so many voxels, on a grid whose axes are at right angles.
int blur_reach(double smoothing);

/// Returns the part of the plain frame that a box of the recipe is made from.
kernels::VoxelBox input_box(const VoxelRecipe& recipe, const kernels::VoxelBox& box);

/// Holds a box of what a recipe gives. Its values do not depend on the box.
class PreparedVoxels {
 public:
  /// `frame` is the plain frame in the back end's memory. With none, a borrowed array that the back end can
  /// read is used where it is, and otherwise the slices that are needed are loaded. The box of a plain recipe
  /// is made of whole slices. `slices` take the place of the frame if they hold the `input_box`.
  PreparedVoxels(kernels::Backend& backend, VoxelRecipe recipe, const kernels::VoxelBox& box,
                 const kernels::DeviceVolume* frame = nullptr,
                 const std::optional<HeldSlices>& slices = std::nullopt);

  /// Takes options for the whole grid, and gives positions in its even coordinates. Edge ids count z from the
  /// box's first slice.
  void queue_extraction(kernels::Backend& backend, const kernels::SurfaceOptions& options,
                        kernels::DeviceMesh& mesh) const;

  const VoxelRecipe& recipe() const { return recipe_; }
  const kernels::VoxelBox& box() const { return box_; }
  const kernels::Stretch& stretch() const { return stretch_.view(); }
  const kernels::DeviceVolume& device_volume() const { return voxels_; }
  /// Counts the memory that it holds, with a frame on the host that would otherwise be freed.
  size_t bytes() const;

 private:
  VoxelRecipe recipe_;
  kernels::VoxelBox box_;
  /// The CPU back end reads these in place.
  FrameVoxels host_;
  kernels::DeviceVolume voxels_;
  DeviceStretch stretch_;
};

/// Returns the box that every slab is cut from: all slices, and the rows and columns that the whole would
/// have.
kernels::VoxelBox columns_of(const VoxelRecipe& recipe);

/// Returns the options that cut a box as `options` cut the whole grid.
kernels::SurfaceOptions options_in_box(kernels::SurfaceOptions options, const kernels::VoxelBox& box,
                                       const kernels::Stretch& stretch);

/// Estimates the most memory that PreparedVoxels takes on the way, when it loads the slices itself.
size_t bytes_to_prepare(const VoxelRecipe& recipe, const kernels::VoxelBox& box);

/// Returns an upper bound on the size of a mesh whose extraction may still be queued.
kernels::MeshSize size_bound(const kernels::DeviceMesh& mesh, bool with_edges);

}  // namespace isolens
