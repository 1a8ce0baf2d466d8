#include "render/detail/tile.h"

#include <glm/gtc/matrix_transform.hpp>
#include <set>

#include "render/to_kernel.h"

namespace isolens {
namespace {

using kernels::TileFrame;

constexpr IndexBox zone_grid{.dims = glm::ivec3(TileFrame::zones_across)};

}  // namespace

Tile::Tile(const BlockTree& tree, const BlockTree::Node& node)
    : tree_(tree), node_(node), box_(node.summary->box().widened(TileFrame::margin)) {
  const IndexBox& own = node.summary->box();
  const std::array bounds{box_.first, own.first, node.middle, own.end(), box_.end()};
  const glm::ivec3 last = tree.pyramid().levels[node.id.level].volume->dims - 1;
  for (size_t number = 0; number < zones_.size(); ++number) {
    const glm::ivec3 place = zone_grid.voxel_at(number);
    Zone& zone = zones_[number];
    glm::ivec3 probe{0};
    for (int axis = 0; axis < 3; ++axis) {
      zone.box.first[axis] = bounds[place[axis]][axis];
      zone.box.dims[axis] = bounds[place[axis] + 1][axis] - zone.box.first[axis];
      // An upper half that is not there takes after the lower, and what lies beyond the volume after its
      // border.
      probe[axis] = std::clamp(zone.box.first[axis] - (zone.box.dims[axis] == 0 ? 1 : 0), 0, last[axis]);
    }
    zone.source = &tree.node_at(probe << tree.shift_of(node), node.id.level);
    zone.is_refined =
        zone.source->id.level == node.id.level && zone.source->children[zone.source->octant_at(probe)] != 0;
  }
}

Tile::Key Tile::key() const {
  Key key{tree_.recipe(), node_.id};
  std::ranges::transform(zones_, key.zone_levels.begin(),
                         [](const Zone& zone) { return zone.source->id.level; });
  return key;
}

glm::dmat4 Tile::to_finest() const {
  const glm::dvec3 size(glm::ivec3(1) << tree_.shift_of(node_));
  return glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(box_.first) * size + (size - 1.0) / 2.0), size);
}

ValueSpan Tile::span() const {
  ValueSpan span;
  for (const Zone& zone : zones_) {
    if (!zone.is_refined && zone.box.count() > 0)
      span.add(zone.source->summary->span_of(
          in_level(zone.box, tree_.shift_of(*zone.source) - tree_.shift_of(node_))));
  }
  return span;
}

/// A cell goes to the finest of the tiles that its corners lie in, and among equals to that of the first
/// corner.
bool Tile::owns_class(const glm::ivec3& cell_class) const {
  std::optional<bool> is_own;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::ivec3 place = (cell_class + glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2)) / 2;
    const Zone& zone = zone_at(place);
    if (zone.is_refined) return false;
    if (!is_own && zone.source->id.level == node_.id.level)
      is_own = IndexBox{glm::ivec3(1), glm::ivec3(2)}.holds(place);
  }
  return is_own.value_or(false);
}

TileFrame Tile::frame(const IndexBox& kept) const {
  const glm::ivec3 shift = tree_.shift_of(node_);
  const IndexBox& own = node_.summary->box();
  glm::ivec3 first = glm::max(kept.first >> shift, box_.first);
  glm::ivec3 last = glm::min((kept.end() - 1) >> shift, box_.end() - 1);
  // Where the crop ends within a coarser neighbour's first voxel, its cap must lie in the seam.
  for (int axis = 0; axis < 3; ++axis) {
    const auto coarser_by = [&](int side) {
      glm::ivec3 place(1);
      place[axis] = side;
      return tree_.shift_of(*zone_at(place).source)[axis];
    };
    if (own.first[axis] > 0 &&
        kept.first[axis] >> coarser_by(0) == ((own.first[axis] << shift[axis]) - 1) >> coarser_by(0))
      first[axis] = own.first[axis] - 1;
    if ((kept.end()[axis] - 1) >> coarser_by(3) == (own.end()[axis] << shift[axis]) >> coarser_by(3))
      last[axis] = own.end()[axis];
  }
  const auto local = [&](const glm::ivec3& voxel) { return to_kernel<int>(voxel - box_.first); };
  TileFrame frame{to_kernel<int>(box_.first),
                  local(node_.middle),
                  local(own.end()),
                  to_kernel<int>(shift),
                  local(first),
                  local(last),
                  to_kernel<int>(kept.first),
                  to_kernel<int>(kept.end() - 1)};
  std::ranges::transform(zones_, frame.zone_shifts,
                         [&](const Zone& zone) { return to_kernel<uint8_t>(tree_.shift_of(*zone.source)); });
  std::ranges::transform(zones_, frame.refined_zones, &Zone::is_refined);
  const IndexBox classes{.dims = glm::ivec3(TileFrame::classes_across)};
  for (size_t number = 0; number < classes.count(); ++number)
    frame.owned_classes[number] = owns_class(classes.voxel_at(number));
  return frame;
}

std::shared_ptr<const Volume> Tile::assemble(BlockCache& blocks,
                                             const std::shared_ptr<kernels::Memory>& memory,
                                             const Progress& progress) const {
  const auto tile = std::make_shared<Volume>(describe_part(tree_.recipe(), node_.id.level, box_));
  tile->set_voxels(host_bytes(memory, tile->bytes_per_frame()));
  std::set<BlockId> sources;
  for (const Zone& zone : zones_) sources.insert(zone.source->id);
  blocks.for_each(tree_.recipe(), std::vector(sources.begin(), sources.end()), progress,
                  [&](const BlockId& id, const Block& block) {
                    for (const Zone& zone : zones_) {
                      if (zone.source->id == id)
                        copy_from_block(block, tree_.shift_of(*zone.source) - tree_.shift_of(node_), zone.box,
                                        box_, *tile);
                    }
                  });
  return tile;
}

}  // namespace isolens
