#include "render/voxels/voxel_cache.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"

namespace isolens {
namespace {

constexpr size_t most_spare_bytes = size_t{1} << 30;
/// A series that is read on demand may cost the host only 100 MB beside its frames, and this is part of that.
constexpr size_t most_spare_bytes_on_demand = size_t{16} << 20;
/// Spare frames take at most one part in this many of the back end's memory.
constexpr size_t parts_of_memory = 8;
/// Loading ahead needs room for the next two frames, and for the one that was just shown.
constexpr size_t least_spare_frames = 3;

size_t spare_budget(const kernels::Memory& memory, const std::vector<VoxelRecipe>& needed) {
  const bool reads_files =
      std::ranges::any_of(needed, [](const VoxelRecipe& recipe) { return recipe.volume->is_on_demand(); });
  return std::min(reads_files && memory.is_host() ? most_spare_bytes_on_demand : most_spare_bytes,
                  memory.available() / parts_of_memory + memory.used() / parts_of_memory);
}

}  // namespace

bool VoxelCache::is_needed(const VoxelRecipe& recipe) const {
  // The plain frame stays, so that a change of smoothing loads nothing.
  return std::ranges::any_of(needed_, [&](const VoxelRecipe& needed) {
    return needed == recipe || (recipe.is_plain() && needed.plain() == recipe);
  });
}

void VoxelCache::keep(std::vector<VoxelRecipe> needed,
                      const std::vector<std::shared_ptr<const Volume>>& volumes) {
  needed_ = std::move(needed);
  for (Entry& entry : entries_) entry.is_needed = is_needed(entry.voxels->recipe());
  entries_.remove_if([&](const Entry& entry) {
    const VoxelRecipe& recipe = entry.voxels->recipe();
    if (entry.is_needed) return false;
    if (recipe.revision != recipe.volume->revision()) return true;
    if (recipe.is_plain()) return std::ranges::find(volumes, recipe.volume) == volumes.end();
    return std::ranges::none_of(needed_, [&](VoxelRecipe other) {
      other.frame = recipe.frame;
      return other == recipe;
    });
  });
  trim(budget_);
}

VoxelCache::Entry& VoxelCache::entry_for(const VoxelRecipe& recipe) {
  const auto found =
      std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.voxels->recipe() == recipe; });
  if (found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
    return entries_.front();
  }
  const auto frame = recipe.is_plain() ? nullptr : get(recipe.plain());
  if (!frame) budget_ = spare_budget(*backend_.memory(), needed_);
  trim(budget_);
  auto voxels = std::make_shared<const PreparedVoxels>(backend_, recipe, box_for(recipe),
                                                       frame ? &frame->device_volume() : nullptr);
  entries_.push_front({std::move(voxels), std::nullopt, is_needed(recipe)});
  return entries_.front();
}

kernels::VoxelBox VoxelCache::box_for(const VoxelRecipe& recipe) {
  return recipe.label && !recipe.wraps ? label_boxes(recipe).box_to_blur(*recipe.label) : recipe.whole_box();
}

std::shared_ptr<const PreparedVoxels> VoxelCache::get(const VoxelRecipe& recipe) {
  return entry_for(recipe).voxels;
}

const LabelBoxes& VoxelCache::label_boxes(const VoxelRecipe& recipe) {
  std::optional<LabelBoxes>& boxes = entry_for(recipe.plain()).label_boxes;
  if (!boxes) {
    const FrameVoxels frame = recipe.volume->load_frame(recipe.frame);
    boxes.emplace(frame.voxels());
  }
  return *boxes;
}

void VoxelCache::load_ahead(const std::vector<VoxelRecipe>& recipes) {
  size_t frame_bytes = 0;
  for (const Entry& entry : entries_) frame_bytes += entry.is_needed ? entry.voxels->bytes() : 0;
  if (frame_bytes * least_spare_frames > budget_) return;
  try {
    backend_.run([&] {
      for (const VoxelRecipe& recipe : recipes) entry_for(recipe);
    });
  } catch (const kernels::OutOfMemory&) {
    drop_spare();
  } catch (const InputError&) {
    // A frame that cannot be read is reported if it is ever needed.
    return;
  }
}

bool VoxelCache::trim(size_t budget) {
  size_t spare = 0;
  return entries_.remove_if([&](const Entry& entry) {
    if (entry.is_needed || entry.voxels.use_count() > 1) return false;
    spare += entry.voxels->bytes();
    return spare > budget;
  }) > 0;
}

}  // namespace isolens
