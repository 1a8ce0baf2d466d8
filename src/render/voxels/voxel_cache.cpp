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

size_t spare_budget(const kernels::Memory& memory, const std::set<VoxelRecipe>& needed) {
  const bool reads_files =
      std::ranges::any_of(needed, [](const VoxelRecipe& recipe) { return recipe.volume->is_on_demand(); });
  return std::min(reads_files && memory.is_host() ? most_spare_bytes_on_demand : most_spare_bytes,
                  memory.available() / parts_of_memory + memory.used() / parts_of_memory);
}

VoxelRecipe in_first_frame(VoxelRecipe recipe) {
  recipe.frame = 0;
  return recipe;
}

}  // namespace

template <class Predicate>
bool VoxelCache::remove_if(Predicate is_unwanted) {
  const size_t removed = entries_.remove_if([&](const Entry& entry) {
    if (entry.is_needed || !is_unwanted(entry)) return false;
    places_.erase(entry.voxels->recipe());
    return true;
  });
  spare_count_ -= removed;
  return removed > 0;
}

void VoxelCache::keep(const std::vector<VoxelRecipe>& needed,
                      const std::vector<std::shared_ptr<const Volume>>& volumes) {
  needed_.clear();
  std::set<VoxelRecipe> needed_in_any_frame;
  for (const VoxelRecipe& recipe : needed) {
    // The plain frame stays, so that a change of smoothing loads nothing.
    needed_.insert({recipe, recipe.plain()});
    needed_in_any_frame.insert(in_first_frame(recipe));
  }
  for (Entry& entry : entries_) entry.is_needed = needed_.contains(entry.voxels->recipe());
  spare_count_ = std::ranges::count(entries_, false, &Entry::is_needed);
  remove_if([&](const Entry& entry) {
    const VoxelRecipe& recipe = entry.voxels->recipe();
    if (recipe.revision != recipe.volume->revision()) return true;
    if (recipe.is_plain()) return std::ranges::find(volumes, recipe.volume) == volumes.end();
    return !needed_in_any_frame.contains(in_first_frame(recipe));
  });
  trim(budget_);
}

void VoxelCache::clear() {
  places_.clear();
  entries_.clear();
  spare_count_ = 0;
}

VoxelCache::Entry& VoxelCache::entry_for(const VoxelRecipe& recipe) {
  if (const auto found = places_.find(recipe); found != places_.end()) {
    entries_.splice(entries_.begin(), entries_, found->second);
    return entries_.front();
  }
  const auto frame = recipe.is_plain() ? nullptr : get(recipe.plain());
  if (!frame) budget_ = spare_budget(*backend_.memory(), needed_);
  trim(budget_);
  auto voxels = std::make_shared<const PreparedVoxels>(backend_, recipe, box_for(recipe),
                                                       frame ? &frame->device_volume() : nullptr);
  entries_.push_front({std::move(voxels), std::nullopt, needed_.contains(recipe)});
  places_.emplace(recipe, entries_.begin());
  if (!entries_.front().is_needed) ++spare_count_;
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
  return spare_count_ > 0 && remove_if([&](const Entry& entry) {
           if (entry.voxels.use_count() > 1) return false;
           spare += entry.voxels->bytes();
           return spare > budget;
         });
}

}  // namespace isolens
