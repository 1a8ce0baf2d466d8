#include "render/volumes/tiled_volume.h"

#include <glm/matrix.hpp>
#include <utility>

#include "render/detail/subject.h"
#include "render/to_kernel.h"
#include "render/volumes/transfer_bins.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

kernels::MarchedNode marched_node(const BlockTree& tree, const BlockTree::Node& node) {
  kernels::MarchedNode marched;
  const glm::dvec3 middle = glm::dvec3(node.middle << tree.shift_of(node)) - 0.5;
  marched.middle =
      to_kernel(glm::mix(middle, glm::dvec3(HUGE_VAL), glm::equal(node.middle, node.summary->box().end())));
  std::ranges::copy(node.children, marched.children);
  return marched;
}

}  // namespace

void TiledVolume::choose_tiles(const VolumeDraw& draw, const BlockTree& tree) {
  const VolumeRendering& rendering = draw.rendering;
  const Subject subject{tree.recipe(), cropped_box(draw.volume->dims, rendering.crop), rendering};
  const glm::dvec2 window = first_window(*draw.volume, rendering.frame);
  const auto field_of = [&](const Tile& tile) { return fields_.get(draw, tile, window); };
  // These keep their fields alive until the new ones have been chosen.
  const std::deque<ShownTile> earlier = std::exchange(tiles_, {});
  const std::shared_ptr<const PreparedField> root = field_of(Tile(tree, tree.nodes().front()));
  const glm::dvec2 span = binned_span(*draw.volume, rendering);
  bins_.upload(transfer_bins(rendering, span));
  table_ = transfer_table(bins_.data(), *root, span);

  nodes_.clear();
  for (const BlockTree::Node& node : tree.nodes()) {
    kernels::MarchedNode& own = nodes_.emplace_back(marched_node(tree, node));
    if (!node.has_leaves() || tree.in_finest(node, node.summary->box()).overlap(subject.kept).count() == 0)
      continue;
    const Tile tile(tree, node);
    const ValueSpan values = tile.span();
    if (subject.may_show(values) && (rendering.mode == VolumeMode::composite || !values.is_constant())) {
      tiles_.emplace_back(nodes_.size() - 1, tile.to_finest(), field_of(tile), backend_.memory());
    } else if (values.low <= values.high) {
      own.value = static_cast<float>(
          root->in_own_unit(rendering.mode == VolumeMode::minimum ? values.low : values.high));
    }
  }
  if (rendering.mode != VolumeMode::composite) return;
  for (ShownTile& tile : tiles_) tile.clearances.reserve(2 * tile.field->fine().count());
  backend_.run([&] {
    for (const ShownTile& tile : tiles_)
      queue_clearances(backend_, tile.field->fine(), table_, tile.clearances.data());
  });
}

kernels::MarchedVolume TiledVolume::marched(const ShownTile& tile,
                                            const kernels::MarchedVolume& whole) const {
  kernels::MarchedVolume volume = whole;
  const glm::dmat4 to_tile = glm::inverse(tile.to_finest);
  const auto along = [&](int axis, const kernels::LinearForm& form) {
    return to_form(to_plane(form) * to_tile[axis][axis] + glm::dvec4(0, 0, 0, to_tile[3][axis]));
  };
  const auto corner = [&](const kernels::Float3& place) {
    return to_kernel(to_tile * glm::dvec4(place.x, place.y, place.z, 1));
  };
  volume.x = along(0, whole.x);
  volume.y = along(1, whole.y);
  volume.z = along(2, whole.z);
  volume.kept = {corner(whole.kept.low), corner(whole.kept.high),
                 to_form(to_plane(whole.kept.clip) * tile.to_finest)};
  tile.field->describe(volume);
  volume.clearances = tile.clearances.data();
  return volume;
}

kernels::MarchedTree TiledVolume::prepare(const VolumeDraw& draw,
                                          const std::shared_ptr<const BlockTree>& tree,
                                          kernels::MarchedVolume& whole) {
  if (tree != tree_ || draw != draw_) {
    draw_.reset();
    choose_tiles(draw, *tree);
    tree_ = tree;
    draw_ = draw;
  }
  whole.table = table_;
  // Shadows fall across tiles, and each tile knows only itself.
  whole.light = std::min(whole.light, VolumeLight::gradient);
  std::vector<kernels::MarchedVolume> volumes;
  const kernels::MarchedVolume* const first = device_tiles_.reserve(tiles_.size() + 1);
  for (const ShownTile& tile : tiles_) {
    nodes_[tile.node].tile = first + volumes.size();
    volumes.push_back(marched(tile, whole));
  }
  device_tiles_.upload(volumes);
  device_nodes_.upload(nodes_);
  return {device_nodes_.data()};
}

void TiledVolume::clear() {
  tiles_.clear();
  tree_.reset();
  draw_.reset();
}

}  // namespace isolens
