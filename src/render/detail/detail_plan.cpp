#include "render/detail/detail_plan.h"

#include <algorithm>
#include <deque>
#include <glm/geometric.hpp>
#include <ranges>

#include "render/detail/sight.h"
#include "scene/labels/label_maps.h"
#include "scene/renderings.h"
#include "scene/shown_voxels.h"

namespace isolens {
namespace {

/// A coarse level may have averaged away what a finer one shows. So a leaf that shows nothing is still
/// refined, once its voxels are this much larger than usual.
constexpr double patience_if_varied = 2;
constexpr double patience_if_constant = 8;
/// A constant block that shows nothing takes no memory, but does take time.
constexpr size_t empty_blocks_per_block = 8;
/// The picture can be updated after this many blocks.
constexpr size_t blocks_per_step = 32;

/// A block that some view would like to have read.
struct Wish {
  VoxelRecipe recipe;
  BlockId id;
  /// This is the size in pixels of the voxels that it would replace, over the patience with them.
  double urgency = 0;
  bool shows = false;
};

/// Returns the length of a node's voxels, along the axes that the next level divides.
double divisible_length(const BlockTree& tree, const BlockTree::Node& node) {
  const PyramidLevel& level = tree.pyramid().levels[node.id.level];
  double length = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (level.shift[axis] > tree.pyramid().levels[node.id.level - 1].shift[axis])
      length = std::max(length, glm::length(level.volume->index_to_world[axis]));
  }
  return length;
}

std::vector<VoxelRecipe> frames_on_slices(const Scene& scene, const DrawList& list) {
  const SourceId sliced = scene.slices().source;
  std::vector<VoxelRecipe> frames;
  frames.push_back({scene.volume(sliced), sliced_frame(scene)});
  for (const VolumeRendering& rendering : scene.renderings()) {
    if (slices_show_channels(scene) && rendering.source == sliced && rendering.visible)
      frames.push_back({scene.volume(sliced), rendering.frame});
  }
  for (const LabelMesh& mesh : list.labels_on_slices)
    frames.push_back(Subject::of(scene, scene.label_maps()[mesh.map], mesh.layer).recipe);
  for (const HeatDraw& heat : list.heat) frames.push_back({heat.volume, heat.frame});
  std::erase_if(frames, [](const VoxelRecipe& frame) { return !frame.volume->follows_view; });
  return frames;
}

class Planner {
 public:
  Planner(const Scene& scene, BlockCache& blocks, const DetailPlan& earlier, const Progress& progress,
          const PlanStep& on_step)
      : blocks_(blocks),
        earlier_(earlier),
        progress_(progress),
        on_step_(on_step),
        budget_(detail_bytes(scene)) {
    const std::vector<kernels::PixelRect> places = view_places(scene);
    for (size_t view = 0; view < places.size(); ++view) {
      if (!places[view].empty()) sights_.emplace_back(isolate_view(scene, view, places[view]));
    }
  }

  DetailPlan run() {
    for (const Sight& sight : sights_) {
      for (const Subject& subject : sight.subjects()) {
        if (!plan_.trees.contains(subject.recipe))
          plan_.trees[subject.recipe] = root_tree(subject.recipe, blocks_, progress_);
      }
    }
    for (const Sight& sight : sights_) read_patches(sight);
    while (refine()) progress_.check();
    for (const auto& [key, patch] : plan_.patches) plan_.is_limited |= key.is_limited;
    for (auto& [recipe, tree] : plan_.trees) {
      const auto known = earlier_.trees.find(recipe);
      if (known != earlier_.trees.end() &&
          std::ranges::equal(known->second->blocks() | std::views::keys, tree->blocks() | std::views::keys))
        tree = known->second;
    }
    return plan_;
  }

 private:
  void read_patches(const Sight& sight) {
    for (const SliceView& view : sight.slices()) {
      for (const VoxelRecipe& frame :
           view.is_projection ? std::vector<VoxelRecipe>() : frames_on_slices(sight.scene(), sight.draws())) {
        const PatchKey key = PatchKey::of(frame, view, detail_bytes(sight.scene()));
        if (plan_.find_patch(key)) continue;
        const std::shared_ptr<const Volume> known = earlier_.find_patch(key);
        plan_.patches.emplace_back(key, known ? known : read_patch(key, blocks_, progress_));
        step();
      }
    }
  }

  void add_wishes(const Sight& sight, const Subject& subject,
                  std::map<std::pair<VoxelRecipe, BlockId>, Wish>& wishes) const {
    const BlockTree& tree = *plan_.trees.at(subject.recipe);
    for (const BlockTree::Node& node : tree.nodes()) {
      for (int octant = 0; octant < 8 && node.id.level > 0; ++octant) {
        if (node.children[octant] != 0) continue;
        const ValueSpan& values = node.spans[octant];
        const bool shows = !values.is_constant() && subject.may_show(values);
        const IndexBox box = tree.in_finest(node, node.octant_box(octant));
        // Tiles of very different levels would leave cracks in a cap, however flat it is.
        const bool is_capped = subject.encloses(values) && sight.meets_cap(subject, box);
        const double patience = shows || is_capped     ? 1
                                : values.is_constant() ? patience_if_constant
                                                       : patience_if_varied;
        const double urgency =
            sight.pixels_per_length(subject, box) * divisible_length(tree, node) / patience;
        if (urgency <= most_pixels_per_voxel) continue;
        Wish& wish = wishes[{subject.recipe, tree.child_of(node, octant)}];
        if (urgency > wish.urgency) wish = {subject.recipe, tree.child_of(node, octant), urgency, shows};
      }
    }
  }

  /// The most urgent come first.
  std::vector<Wish> wishes() {
    std::map<std::pair<VoxelRecipe, BlockId>, Wish> by_block;
    for (Sight& sight : sights_) {
      sight.look([&](const VoxelRecipe& recipe) -> const BlockTree& { return *plan_.trees.at(recipe); });
      for (const Subject& subject : sight.subjects()) add_wishes(sight, subject, by_block);
    }
    std::vector<Wish> all;
    all.reserve(by_block.size());
    for (auto& [block, wish] : by_block) all.push_back(std::move(wish));
    // Recipes are ordered by their addresses, which differ from run to run, so ties go by the order of the
    // subjects.
    std::ranges::sort(
        all, {}, [&](const Wish& wish) { return std::tuple(-wish.urgency, rank_of(wish.recipe), wish.id); });
    return all;
  }

  size_t rank_of(const VoxelRecipe& recipe) const {
    size_t rank = 0;
    for (const Sight& sight : sights_) {
      for (const Subject& subject : sight.subjects()) {
        if (subject.recipe == recipe) return rank;
        ++rank;
      }
    }
    return rank;
  }

  static size_t cost_of(const VoxelRecipe& recipe, const BlockId& id) {
    return describe_part(recipe, id.level, box_of_block(recipe.volume->pyramid(), id)).bytes_per_frame();
  }

  bool is_empty(const VoxelRecipe& recipe, const ValueSpan& values) const {
    return values.is_constant() && std::ranges::none_of(sights_, [&](const Sight& sight) {
             return std::ranges::any_of(sight.subjects(), [&](const Subject& subject) {
               return subject.recipe == recipe && subject.may_show(values);
             });
           });
  }

  /// Grants the wishes that are at least half as urgent as the first. The children of these are no more
  /// urgent than that, so the order is that of refining one leaf at a time. Returns false once it has granted
  /// none.
  bool refine() {
    const std::vector<Wish> all = wishes();
    auto next = all.begin();
    const auto can_grant = [&](size_t spent) {
      return next != all.end() && next->urgency >= all.front().urgency / 2 &&
             spent + cost_of(next->recipe, next->id) <= budget_;
    };
    while (can_grant(spent_)) {
      std::map<VoxelRecipe, std::vector<BlockId>> batch;
      for (size_t count = 0, promised = spent_; count < blocks_per_step && can_grant(promised);
           ++count, ++next) {
        promised += cost_of(next->recipe, next->id);
        batch[next->recipe].push_back(next->id);
      }
      for (const auto& [recipe, ids] : batch) read(recipe, ids);
      step();
    }
    take_in_read();
    plan_.is_limited = std::any_of(next, all.end(), [](const Wish& wish) { return wish.shows; });
    return next != all.begin();
  }

  void read(const VoxelRecipe& recipe, std::vector<BlockId> ids) {
    const auto add = [&](const BlockId& id, const std::shared_ptr<const BlockSummary>& summary) {
      read_[recipe][id] = summary;
      spent_ += cost_of(recipe, id) / (is_empty(recipe, summary->span()) ? empty_blocks_per_block : 1);
    };
    if (const auto known = earlier_.trees.find(recipe); known != earlier_.trees.end()) {
      std::erase_if(ids, [&](const BlockId& id) {
        const auto found = known->second->blocks().find(id);
        if (found != known->second->blocks().end()) add(id, found->second);
        return found != known->second->blocks().end();
      });
    }
    blocks_.for_each(recipe, ids, progress_,
                     [&](const BlockId& id, const Block& block) { add(id, block.summary); });
  }

  void take_in_read() {
    for (auto& [recipe, added] : std::exchange(read_, {})) {
      added.insert(plan_.trees[recipe]->blocks().begin(), plan_.trees[recipe]->blocks().end());
      plan_.trees[recipe] = std::make_shared<BlockTree>(recipe, std::move(added));
    }
  }

  /// What was sharp before stays so for as long as there is room, so that the picture does not blur on the
  /// way.
  DetailPlan with_earlier_blocks() {
    take_in_read();
    DetailPlan plan = plan_;
    size_t spent = spent_;
    for (auto& [recipe, tree] : plan.trees) {
      const auto known = earlier_.trees.find(recipe);
      if (known == earlier_.trees.end()) continue;
      BlockTree::Blocks both = tree->blocks();
      for (const auto& [id, summary] : known->second->blocks()) {
        if (spent < budget_ && both.emplace(id, summary).second && !summary->span().is_constant())
          spent += cost_of(recipe, id);
      }
      tree = std::make_shared<BlockTree>(recipe, std::move(both));
    }
    return plan;
  }

  void step() {
    if (on_step_) on_step_([this] { return with_earlier_blocks(); });
  }

  BlockCache& blocks_;
  const DetailPlan& earlier_;
  const Progress& progress_;
  const PlanStep& on_step_;
  std::deque<Sight> sights_;
  size_t budget_;
  size_t spent_ = 0;
  DetailPlan plan_;
  /// These blocks are not in the plan's trees yet.
  std::map<VoxelRecipe, BlockTree::Blocks> read_;
};

}  // namespace

std::shared_ptr<const Volume> DetailPlan::find_patch(const PatchKey& key) const {
  const auto found = std::ranges::find_if(patches, [&](const auto& entry) { return entry.first == key; });
  return found == patches.end() ? nullptr : found->second;
}

size_t detail_bytes(const Scene& scene) { return static_cast<size_t>(scene.detail) << 20; }

DetailPlan plan_detail(const Scene& scene, BlockCache& blocks, const DetailPlan& earlier,
                       const Progress& progress, const PlanStep& on_step) {
  return Planner(scene, blocks, earlier, progress, on_step).run();
}

DetailPlan coarsened(DetailPlan plan, int steps) {
  for (auto& [recipe, tree] : plan.trees) {
    for (int step = 0; step < steps && tree->nodes().size() > 1; ++step) {
      BlockTree::Blocks parents;
      for (const BlockTree::Node& node : tree->nodes()) {
        if (node.children != std::array<int, 8>{}) parents[node.id] = node.summary;
      }
      tree = std::make_shared<BlockTree>(recipe, std::move(parents));
    }
  }
  return plan;
}

std::shared_ptr<const BlockTree> root_tree(const VoxelRecipe& recipe, BlockCache& blocks,
                                           const Progress& progress) {
  BlockTree::Blocks root;
  blocks.for_each(recipe, std::array{BlockTree::root_of(recipe.volume->pyramid())}, progress,
                  [&](const BlockId& id, const Block& block) { root[id] = block.summary; });
  return std::make_shared<BlockTree>(recipe, std::move(root));
}

}  // namespace isolens
