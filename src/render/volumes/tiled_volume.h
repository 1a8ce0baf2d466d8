#pragma once

#include <deque>
#include <optional>

#include "kernels/shared/tiles/tiled_ray.h"
#include "render/volumes/classified_volume.h"

namespace isolens {

/// What marching needs of a volume that follows the view: its tree, and a field for each tile that shows.
class TiledVolume {
 public:
  TiledVolume(kernels::Backend& backend, FieldCache& fields) : backend_(backend), fields_(fields) {}

  /// `whole` is placed on the finest grid, and gets its table. Waits for its work.
  kernels::MarchedTree prepare(const VolumeDraw& draw, const std::shared_ptr<const BlockTree>& tree,
                               kernels::MarchedVolume& whole);
  void clear();

 private:
  struct ShownTile {
    ShownTile(size_t place, const glm::dmat4& placement, std::shared_ptr<const PreparedField> own,
              const std::shared_ptr<kernels::Memory>& memory)
        : node(place), to_finest(placement), field(std::move(own)), clearances(memory) {}

    size_t node;
    glm::dmat4 to_finest;
    std::shared_ptr<const PreparedField> field;
    kernels::Buffer<uint8_t> clearances;
  };

  void choose_tiles(const VolumeDraw& draw, const BlockTree& tree);
  kernels::MarchedVolume marched(const ShownTile& tile, const kernels::MarchedVolume& whole) const;

  kernels::Backend& backend_;
  FieldCache& fields_;
  /// The rest is made for these two.
  std::shared_ptr<const BlockTree> tree_;
  std::optional<VolumeDraw> draw_;
  std::deque<ShownTile> tiles_;
  kernels::TransferTable table_;
  std::vector<kernels::MarchedNode> nodes_;
  kernels::Buffer<kernels::TransferBin> bins_{backend_.memory()};
  kernels::Buffer<kernels::MarchedNode> device_nodes_{backend_.memory()};
  kernels::Buffer<kernels::MarchedVolume> device_tiles_{backend_.memory()};
};

}  // namespace isolens
