#include "render/detail/block_tree.h"

#include <utility>

namespace isolens {
namespace {

/// It is 1 along the axes that the level below `level` divides, and otherwise 0.
glm::ivec3 halved_below(const Pyramid& pyramid, int level) {
  return level == 0 ? glm::ivec3(0) : pyramid.levels[level].shift - pyramid.levels[level - 1].shift;
}

glm::ivec3 sides_of(int octant) { return {octant & 1, octant >> 1 & 1, octant >> 2}; }

}  // namespace

IndexBox BlockTree::Node::octant_box(int octant) const {
  const glm::bvec3 is_upper(sides_of(octant));
  return IndexBox::between(glm::mix(summary->box().first, middle, is_upper),
                           glm::mix(middle, summary->box().end(), is_upper));
}

int BlockTree::Node::octant_at(const glm::ivec3& voxel) const {
  const glm::ivec3 sides(glm::greaterThanEqual(voxel, middle));
  return sides.x + 2 * sides.y + 4 * sides.z;
}

bool BlockTree::Node::has_leaves() const {
  for (int octant = 0; octant < 8; ++octant) {
    if (children[octant] == 0 && octant_box(octant).count() > 0) return true;
  }
  return false;
}

BlockTree::BlockTree(VoxelRecipe recipe, Blocks blocks)
    : recipe_(std::move(recipe)), blocks_(std::move(blocks)) {
  std::map<BlockId, int> places;
  for (const auto& [id, summary] : blocks_) {
    Node node{
        id, summary,
        glm::min(summary->box().first + (pyramid().sizes.block_side >> halved_below(pyramid(), id.level)),
                 summary->box().end())};
    for (int octant = 0; octant < 8; ++octant) {
      if (const IndexBox box = node.octant_box(octant); box.count() > 0)
        node.spans[octant] = summary->span_of(box);
    }
    places[id] = static_cast<int>(nodes_.size());
    if (!nodes_.empty()) {
      Node& parent = nodes_[places.at(parent_of(pyramid(), id))];
      parent.children[parent.octant_at(summary->box().first >> halved_below(pyramid(), id.level + 1))] =
          places[id];
    }
    nodes_.push_back(std::move(node));
  }
}

BlockId BlockTree::parent_of(const Pyramid& pyramid, const BlockId& id) {
  return {id.level + 1, id.index >> halved_below(pyramid, id.level + 1)};
}

BlockId BlockTree::child_of(const Node& node, int octant) const {
  return {node.id.level - 1, (node.id.index << halved_below(pyramid(), node.id.level)) + sides_of(octant)};
}

IndexBox BlockTree::in_finest(const Node& node, const IndexBox& box) const {
  const glm::ivec3 size = glm::ivec3(1) << shift_of(node);
  return IndexBox{box.first * size, box.dims * size}.overlap({.dims = recipe_.volume->dims});
}

const BlockTree::Node& BlockTree::node_at(const glm::ivec3& voxel, int least_level) const {
  const Node* node = nodes_.data();
  while (node->id.level > least_level) {
    const int child = node->children[node->octant_at(voxel >> shift_of(*node))];
    if (child == 0) break;
    node = &nodes_[child];
  }
  return *node;
}

}  // namespace isolens
