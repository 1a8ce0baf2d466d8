#include "render/surfaces/path_choice.h"

#include <algorithm>
#include <utility>

namespace isolens {
namespace {

/// The unit is what one active brick costs when a whole mesh is extracted and drawn.
struct Costs {
  /// This is what finding the visible bricks costs in any case. On a GPU it is the latency of the passes.
  double fixed;
  /// A lone brick repeats its neighbours' vertices, and more of it has to be drawn.
  double per_lone_brick;
  double per_kept_brick;
};
constexpr Costs on_host{.fixed = 50, .per_lone_brick = 1.5, .per_kept_brick = 0.4};
constexpr Costs on_gpu{.fixed = 1800, .per_lone_brick = 1.3, .per_kept_brick = 0.4};

/// A whole mesh says nothing of how much is seen, so after this many pictures the bricks get another try.
constexpr int pictures_between_tries = 64;
/// In a smaller picture most bricks lie near an outline, and the CPU has too few tiles to share.
constexpr double fewest_pixels_across = 256;
/// A surface that has been drawn this often is being looked at, and its mesh is likely to repay its making.
constexpr int pictures_to_rest = 2;

}  // namespace

bool PathChoice::is_worth_trying(const Situation& situation) {
  // Only some of a volume's bricks are active.
  constexpr double bricks_per_active = 4;
  return static_cast<double>(situation.bricks_in_volume) >
         bricks_per_active * (situation.is_on_host ? on_host : on_gpu).fixed;
}

void PathChoice::note_mesh(uint64_t faces) {
  if (!first_faces_) first_faces_ = faces;
  // A surface that has grown this much is no longer like the one that was tallied.
  constexpr uint64_t growth_for_retry = 2;
  if (faces > growth_for_retry * *first_faces_) pictures_since_tally_ = pictures_between_tries;
}

SurfacePath PathChoice::choose(const Situation& situation, const Picture& picture) {
  const kernels::BrickTally tally = std::exchange(tally_, {});
  if (tally.draws > 0) {
    // A whole mesh would be extracted once, however many bands and passes draw it.
    active_ = static_cast<double>(tally.active) / static_cast<double>(tally.draws);
    extracted_ = static_cast<double>(tally.extracted);
    has_tried_ = true;
    pictures_since_tally_ = 0;
    first_faces_.reset();
  }
  const bool is_resting = pictures_unchanged_ >= pictures_to_rest;
  pictures_unchanged_ = std::min(pictures_unchanged_ + 1, pictures_to_rest);
  if (!is_worth_trying(situation) || picture.pixels_across < fewest_pixels_across)
    return SurfacePath::whole_mesh;
  // A mesh that is kept is quick enough not to risk a slow picture for.
  if (!situation.has_mesh && ++pictures_since_tally_ > pictures_between_tries)
    return SurfacePath::visible_bricks;
  // Little is hidden where light passes several layers.
  if (!has_tried_ && picture.is_layered) return SurfacePath::whole_mesh;
  if (!has_tried_)
    return situation.has_mesh && !is_resting ? SurfacePath::whole_mesh : SurfacePath::visible_bricks;

  const Costs& costs = situation.is_on_host ? on_host : on_gpu;
  const double of_mesh = active_ * (situation.has_mesh || is_resting ? costs.per_kept_brick : 1);
  return costs.fixed + extracted_ * costs.per_lone_brick < of_mesh ? SurfacePath::visible_bricks
                                                                   : SurfacePath::whole_mesh;
}

}  // namespace isolens
