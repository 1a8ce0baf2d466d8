#include "render/detail/patch.h"

#include <utility>

#include "render/detail/sight.h"
#include "volume/positions.h"

namespace isolens {
namespace {

/// An oblique slice has a whole box of voxels around it.
constexpr size_t most_patch_voxels = size_t{1} << 24;

IndexBox blocks_under(const PatchKey& key) {
  const int side = key.recipe.volume->pyramid().sizes.block_side;
  const IndexBox box = key.box();
  return IndexBox::between(box.first / side, (box.end() - 1) / side + 1);
}

}  // namespace

PatchKey PatchKey::of(VoxelRecipe recipe, const SliceView& view, size_t most_bytes) {
  const IndexBox finest = voxels_in_view(*recipe.volume, view);
  PatchKey key{std::move(recipe), 0, finest};
  const Pyramid& pyramid = key.recipe.volume->pyramid();
  const size_t block_bytes =
      describe_part(key.recipe, 0, {.dims = glm::ivec3(pyramid.sizes.block_side)}).bytes_per_frame();
  for (; key.level + 1 < std::ssize(pyramid.levels); ++key.level) {
    const bool next_will_do = smallest_spacing(*pyramid.levels[key.level + 1].volume) <=
                              most_pixels_per_voxel * pixel_length_of(view);
    if (next_will_do || key.box().count() > most_patch_voxels) continue;
    if (blocks_under(key).count() * block_bytes <= most_bytes) break;
    key.is_limited = true;
  }
  return key;
}

IndexBox PatchKey::box() const {
  const PyramidLevel& own = recipe.volume->pyramid().levels[level];
  // Values are interpolated, which takes a voxel more on each side.
  return in_level(finest, own.shift).widened(1).overlap({.dims = own.volume->dims});
}

std::vector<BlockId> PatchKey::blocks() const {
  const IndexBox grid = blocks_under(*this);
  std::vector<BlockId> ids;
  ids.reserve(grid.count());
  for (size_t number = 0; number < grid.count(); ++number) ids.push_back({level, grid.voxel_at(number)});
  return ids;
}

std::shared_ptr<const Volume> read_patch(const PatchKey& key, BlockCache& blocks, const Progress& progress) {
  const IndexBox box = key.box();
  const auto patch = std::make_shared<Volume>(describe_part(key.recipe, key.level, box));
  patch->allocate_voxels();
  blocks.for_each(key.recipe, key.blocks(), progress, [&](const BlockId& /*id*/, const Block& block) {
    copy_from_block(block, glm::ivec3(0), block.summary->box().overlap(box), box, *patch);
  });
  return patch;
}

}  // namespace isolens
