#include "render/surfaces/path_choice.h"

#include <algorithm>
#include <utility>

namespace isolens {
namespace {

/// The unit is what one triangle costs when a whole mesh is extracted and drawn.
struct Costs {
  /// This is what finding the visible bricks costs in any case. On a GPU it is the latency of the passes.
  double fixed;
  /// A lone brick repeats its neighbours' vertices, and more of it has to be drawn.
  double per_visible_triangle;
  double per_kept_triangle;
};
constexpr Costs on_host{.fixed = 10'000, .per_visible_triangle = 1.5, .per_kept_triangle = 0.4};
constexpr Costs on_gpu{.fixed = 1'500'000, .per_visible_triangle = 1.3, .per_kept_triangle = 0.4};
/// A smooth surface has about this many triangles in a brick.
constexpr double triangles_per_brick = 256;

/// A whole mesh says nothing of how much is seen, so after this many pictures the bricks get another try.
constexpr int pictures_between_tries = 64;
/// In a smaller picture most bricks lie near an outline, and the CPU has too few tiles to share.
constexpr double fewest_pixels_across = 256;
/// A surface that has been drawn this often is being looked at, and its mesh is likely to repay its making.
constexpr int pictures_to_rest = 2;

}  // namespace

bool PathChoice::is_worth_trying(const Situation& situation) {
  return static_cast<double>(situation.bricks_in_volume) * triangles_per_brick >
         (situation.is_on_host ? on_host : on_gpu).fixed;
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
    const double active = static_cast<double>(tally.active) / static_cast<double>(tally.draws);
    visible_ = static_cast<double>(tally.primitives);
    all_ = active *
           (tally.extracted > 0 ? visible_ / static_cast<double>(tally.extracted) : triangles_per_brick);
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
  const double of_mesh = all_ * (situation.has_mesh || is_resting ? costs.per_kept_triangle : 1);
  return costs.fixed + visible_ * costs.per_visible_triangle < of_mesh ? SurfacePath::visible_bricks
                                                                       : SurfacePath::whole_mesh;
}

}  // namespace isolens
