// A ray through volumes that are made of tiles. It is marched a stretch at a time, within which each volume
// is one tile.
#pragma once

#include "kernels/shared/march/composite_ray.h"
#include "kernels/shared/march/project_ray.h"

namespace isolens::kernels {

struct MarchedNode {
  /// Its octants meet here, in the finest voxels. This is infinite along an axis that is not halved.
  Float3 middle{INFINITY, INFINITY, INFINITY};
  /// These are the places of the finer nodes. With zero, the node's own tile fills that octant.
  int children[8]{};
  /// It is null where nothing shows, and a projection then takes `value` throughout.
  const MarchedVolume* tile = nullptr;
  float value = NAN;
};

/// The root comes first. A volume that is whole has no nodes.
struct MarchedTree {
  const MarchedNode* nodes = nullptr;

  /// Returns the node that a ray through the finest grid is in, and lowers `end` to where it leaves that
  /// octant.
  ISOLENS_SHARED const MarchedNode& node_at(const VolumeRay& ray, float depth, float& end) const {
    const Float3 inverse = ray.inverse_step();
    for (const MarchedNode* node = nodes;;) {
      int octant = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const float crossing =
            (component(node->middle, axis) - component(ray.origin, axis)) * component(inverse, axis);
        if (crossing > depth) end = smaller(crossing, end);
        if ((crossing > depth) == (component(inverse, axis) < 0)) octant |= 1 << axis;
      }
      if (node->children[octant] == 0) return *node;
      node = nodes + node->children[octant];
    }
  }
};

/// Takes the place of CompositeRay, and marches one of those through each stretch.
template <int Capacity>
class TiledCompositeRay {
 public:
  ISOLENS_SHARED TiledCompositeRay(const MarchedVolume* volumes, const MarchedTree* trees, int count,
                                   const MarchSettings& settings, const ViewRay& view)
      : volumes_(volumes), trees_(trees), count_(count), settings_(settings), view_(view) {}

  ISOLENS_SHARED void march_to(float depth, GatheredLight& light) {
    while (reached_ < depth && light.clear() > 0) {
      Tiles tiles;
      int count = 0;
      float end = depth;
      for (int index = 0; index < count_; ++index) {
        if (const MarchedVolume* const tile = tile_of(index, end)) tiles.all[count++] = tile;
      }
      if (count > 0)
        CompositeRay<Capacity, void, Tiles>(tiles, count, settings_, view_, reached_, end)
            .march_to(end, light);
      reached_ = end;
    }
  }

 private:
  struct Tiles {
    const MarchedVolume* all[Capacity]{};

    ISOLENS_SHARED const MarchedVolume& operator[](int index) const { return *all[index]; }
  };

  /// Returns the tile of a volume that the ray has reached, or null, and lowers `end` to where that changes.
  ISOLENS_SHARED const MarchedVolume* tile_of(int index, float& end) const {
    const VolumeRay ray = VolumeRay::through(volumes_[index], view_);
    if (volumes_[index].mode != VolumeMode::composite || !ray.hits() || reached_ >= ray.exit) return nullptr;
    end = smaller(reached_ < ray.enter ? ray.enter : ray.exit, end);
    if (reached_ < ray.enter) return nullptr;
    return trees_[index].nodes == nullptr ? volumes_ + index : trees_[index].node_at(ray, reached_, end).tile;
  }

  const MarchedVolume* volumes_;
  const MarchedTree* trees_;
  int count_;
  const MarchSettings& settings_;
  ViewRay view_;
  float reached_ = 0;
};

ISOLENS_SHARED Projected project_tiles(const MarchedVolume& volume, const MarchedTree& tree,
                                       const ViewRay& view, float hidden_depth) {
  if (tree.nodes == nullptr) return project<void>(volume, view, hidden_depth);
  const VolumeRay ray = VolumeRay::through(volume, view);
  const float exit = smaller(ray.exit, hidden_depth);
  const float sign = (volume.mode == VolumeMode::maximum) == (volume.table.scale > 0) ? 1 : -1;
  Projected extreme;
  float sum = 0;
  float length = 0;
  for (float start = ray.enter; start < exit;) {
    float end = exit;
    const MarchedNode& node = tree.node_at(ray, start, end);
    const Projected found = node.tile != nullptr ? project<void>(*node.tile, view, end, start, extreme.value)
                                                 : Projected{node.value, start};
    if (!is_nan(found.value)) {
      if (!(sign * found.value <= sign * extreme.value)) extreme = found;
      sum += found.value * (end - start);
      length += end - start;
    }
    start = end;
  }
  return volume.mode == VolumeMode::mean && length > 0 ? Projected{sum / length, (ray.enter + exit) / 2}
                                                       : extreme;
}

}  // namespace isolens::kernels
