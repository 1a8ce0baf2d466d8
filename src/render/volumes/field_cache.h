// What marching needs of a frame, whatever the transfer function and the camera.
#pragma once

#include <map>
#include <memory>

#include "kernels/shared/march/macro_cells.h"
#include "kernels/shared/march/normals.h"
#include "kernels/shared/march/volume_ray.h"
#include "render/detail/detail.h"
#include "render/voxels/prepared_voxels.h"
#include "scene/draw_list.h"
#include "volume/value_scale.h"

namespace isolens {

class SurfaceCache;

class PreparedField {
 public:
  /// A long step may miss the true value by this share of the values that are shown.
  static constexpr double most_error = 0.005;

  /// Waits for its work. A tile takes `tile_window`, the usual contrast, from its whole volume, and has no
  /// curvature, so that all tiles look alike.
  PreparedField(kernels::Backend& backend, std::shared_ptr<const PreparedVoxels> voxels,
                const ValueScale& scale, const std::optional<glm::dvec2>& tile_window = std::nullopt);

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

  /// Gives the volume this field, with its macro cells and normals.
  void describe(kernels::MarchedVolume& volume) const;
  const kernels::MacroGrid& fine() const { return fine_; }

 private:
  std::shared_ptr<const PreparedVoxels> voxels_;
  ValueScale scale_;
  std::optional<glm::dvec2> tile_window_;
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
  FieldCache(kernels::Backend& backend, SurfaceCache& surfaces, Detail& detail)
      : backend_(backend), surfaces_(surfaces), detail_(detail) {}

  /// Drops what the scene does not render.
  void choose(const Scene& scene);
  /// The result is valid until the next call of another function.
  std::shared_ptr<const PreparedField> get(const VolumeDraw& draw);
  /// The same for a tile of a volume that follows the view. It is kept only while the caller holds it.
  std::shared_ptr<const PreparedField> get(const VolumeDraw& draw, const Tile& tile,
                                           const glm::dvec2& window);
  std::shared_ptr<const BlockTree> tree_of(const VolumeDraw& draw) {
    return detail_.tree({draw.volume, draw.rendering.frame});
  }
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
  Detail& detail_;
  std::map<Key, std::shared_ptr<PreparedField>> fields_;
  std::map<std::pair<Key, Tile::Key>, std::weak_ptr<PreparedField>> tiles_;
  bool may_store_normals_ = true;
};

}  // namespace isolens
