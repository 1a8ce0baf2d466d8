// What marching needs of a frame, whatever the transfer function and the camera.
#pragma once

#include <map>
#include <memory>

#include "kernels/shared/march/macro_cells.h"
#include "kernels/shared/march/normals.h"
#include "render/voxels/prepared_voxels.h"
#include "scene/draw_list.h"
#include "volume/value_scale.h"

namespace isolens {

class SurfaceCache;

class PreparedField {
 public:
  /// A long step may miss the true value by this share of the values that are shown.
  static constexpr double most_error = 0.005;

  /// Waits for its work.
  PreparedField(kernels::Backend& backend, std::shared_ptr<const PreparedVoxels> voxels,
                const ValueScale& scale);

  /// Stores the normals, if `may_store` and the back end has room for them. Waits for its work.
  void prepare_normals(kernels::Backend& backend, bool may_store);
  /// Returns whether there were any to free.
  bool drop_normals();

  /// A value of the volume is this in the field's own unit.
  double in_own_unit(double value) const;

  /// These are the width of its range and its largest second difference, in its own unit. The second is
  /// infinite for a field that is too rough for long steps.
  float spread() const { return spread_; }
  float curvature() const { return curvature_; }

  const kernels::ScalarField& field() const { return field_; }
  const kernels::MacroGrid& fine() const { return fine_; }
  const kernels::MacroGrid& coarse() const { return coarse_; }
  const kernels::NormalField& normals() const { return normals_; }

 private:
  std::shared_ptr<const PreparedVoxels> voxels_;
  ValueScale scale_;
  kernels::ScalarField field_;
  kernels::MacroGrid fine_, coarse_;
  kernels::Buffer<kernels::ValueRange> ranges_;
  kernels::NormalField normals_;
  kernels::Buffer<uint32_t> normal_words_;
  bool has_normal_rule_ = false;
  float spread_ = 0, curvature_ = INFINITY;
};

/// Holds the fields of the latest scene, for all of its views.
class FieldCache {
 public:
  FieldCache(kernels::Backend& backend, SurfaceCache& surfaces) : backend_(backend), surfaces_(surfaces) {}

  /// Drops what the scene does not render.
  void choose(const Scene& scene);
  /// The result is valid until the next call of another function.
  std::shared_ptr<const PreparedField> get(const VolumeDraw& draw);
  /// Frees the stored normals, and stores none until the fields change. Returns whether there were any.
  bool do_without_normals();

 private:
  struct Key {
    VoxelRecipe recipe;
    double offset, factor;

    auto operator<=>(const Key&) const = default;
  };
  static Key key_of(const std::shared_ptr<const Volume>& volume, uint64_t revision,
                    const VolumeRendering& rendering);

  kernels::Backend& backend_;
  SurfaceCache& surfaces_;
  std::map<Key, std::shared_ptr<PreparedField>> fields_;
  bool may_store_normals_ = true;
};

}  // namespace isolens
