#include "fit/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "base/errors.h"
#include "fit/descent.h"
#include "fit/level_scale.h"
#include "fit/search.h"

namespace isolens::fit {
namespace {

struct Scale {
  size_t candidates;
  /// This is the coarsest of the pyramid's resolutions that will do.
  size_t resolution;
  /// The subject is drawn this many pixels across.
  double subject_side;
  /// The level is probed by this share of the LevelScale.
  double level_probe;
  int level_tries;
  std::array<int, 2> blur_passes;
  /// This share of the work is done by its end.
  double progress;
};

constexpr std::array<Scale, 3> scales{{{12, 0, 36, 0.025, 0, {6, 1}, 0.6},
                                       {3, 1, 96, 0.02, 4, {6, 1}, 0.8},
                                       {1, SIZE_MAX, 256, 0.01, 4, {2, 1}, 1}}};
constexpr int max_steps = 10;
constexpr double search_progress = 0.25;

std::vector<double> search_levels(const Surface& surface, const LevelScale& scale) {
  constexpr int count = 20;
  std::vector<double> levels{surface.level};
  for (int i = 0; i < count && surface.inside != Inside::label; ++i)
    levels.push_back(scale.level_at((i + 0.5) / count));
  std::ranges::sort(levels);
  return levels;
}

/// The descent draws only the surface and its atoms, over an opaque background.
Scene working_scene(const Scene& scene, const Target& target) {
  Scene working;
  working.sources = scene.sources;
  working.surfaces() = scene.surfaces();
  working.clip_plane = scene.clip_plane;
  working.cap = scene.cap;
  working.drop_nan = scene.drop_nan;
  working.wrap = scene.wrap;
  working.model() = scene.model();
  working.look = scene.look;
  working.camera() = scene.camera();
  working.background = target.backdrop;
  return working;
}

/// Drops those that are far behind the first, or have met a better one.
void keep_promising(std::vector<Candidate>& candidates, size_t count, const LevelScale& levels) {
  // A candidate with this many times the best loss seldom catches up.
  constexpr double hopeless_loss = 4;
  // Two that are this near, in degrees and as a share of the LevelScale, descend to the same place.
  constexpr double same_direction = 4;
  constexpr double same_level = 0.06;
  std::vector<Candidate> kept;
  for (const Candidate& next : candidates) {
    if (kept.size() == count || next.loss > hopeless_loss * candidates.front().loss) break;
    const auto has_met = [&](const Candidate& better) {
      return degrees_between(better.estimate.camera, next.estimate.camera) < same_direction &&
             std::abs(better.estimate.level - next.estimate.level) <=
                 same_level * levels.pace_at(next.estimate.level);
    };
    if (std::ranges::none_of(kept, has_met)) kept.push_back(next);
  }
  candidates = std::move(kept);
}

/// The gradient knows nothing of occlusion, which a level changes most. So the level is also sought by
/// trying, in turn with the rest, for as long as that pays.
void polish(Descent& descent, Candidate& candidate, double level_pace, const std::function<void()>& on_step) {
  constexpr int most_rounds = 5;
  constexpr double least_gain = 0.2;
  for (int round = 0; round < most_rounds; ++round) {
    const double before = candidate.loss;
    const DescentPlan plan{1, max_steps, scales.back().level_probe * level_pace};
    for (const double stride : {2.0, 0.5, 0.125})
      descent.try_levels(candidate, {plan.blur_passes, 0, stride * plan.level_probe}, stride > 1 ? 4 : 2);
    descent.match_look(candidate.estimate, plan);
    descent.descend(candidate, plan, on_step);
    if (candidate.loss >= before * (1 - least_gain)) return;
  }
}

/// Does all the work of one scale on one candidate.
void refine(Descent& descent, Candidate& candidate, const Scale& scale, const LevelScale& levels,
            Inside inside, const std::function<void()>& on_step) {
  const auto level_pace = [&] {
    return inside == Inside::label ? 0 : levels.pace_at(candidate.estimate.level);
  };
  for (const int blur_passes : scale.blur_passes) {
    const DescentPlan plan{blur_passes, max_steps, scale.level_probe * level_pace()};
    // Until a view is about right, a wrong look could pass for a better one.
    if (&scale == scales.data()) {
      descent.match_colour(candidate.estimate);
    } else {
      descent.match_look(candidate.estimate, plan);
    }
    descent.try_levels(candidate, plan, blur_passes == scale.blur_passes[0] ? scale.level_tries : 0);
    descent.descend(candidate, plan, on_step);
  }
  if (&scale == &scales.back()) polish(descent, candidate, level_pace(), on_step);
}

Match compare(Pipeline& pipeline, const Scene& scene, const Target& target) {
  const Image image = pipeline.draw(scene).download();
  const LinearImage linear = to_linear(image, target.backdrop);
  double squares = 0;
  double either = 0;
  double both = 0;
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const bool is_covered = target.is_subject(image.pixels[i]);
    if (!is_covered && !target.subject[i]) continue;
    ++either;
    both += is_covered && target.subject[i] ? 1 : 0;
    const Colour own = to_colour(linear.pixels[i]);
    const Colour wanted = to_colour(target.linear.pixels[i]);
    for (const int codes : {own.red - wanted.red, own.green - wanted.green, own.blue - wanted.blue})
      squares += codes * codes;
  }
  return {scene, std::sqrt(squares / (3 * either)) / 255, both / either};
}

}  // namespace

bool Match::is_close() const {
  // Another colour or look stays within these, and a view from another side does not.
  constexpr double most_error = 0.05;
  constexpr double least_overlap = 0.95;
  return error < most_error && overlap > least_overlap;
}

Scene scene_to_fit(const Scene& given, const Target& target) {
  if (given.surfaces().empty()) throw UsageError("the scene has no surface to match the picture with");
  Scene scene = given;
  scene.views = {{.camera = given.camera(), .slices = given.view().slices}};
  scene.view().slices.shown = false;
  scene.surfaces().resize(1);
  scene.surfaces().front().opacity = 1;
  scene.surfaces().front().visible = true;
  scene.width = target.image.width;
  scene.height = target.image.height;
  scene.background = target.background;
  scene.mode = DrawMode::surface;
  scene.compositor = Compositor::alpha;
  scene.inspection = Inspection::none;
  scene.softness = 0;
  scene.slices().in_3d = Axes::none;
  scene.colouring.by = ColourBy::none;
  scene.rulers().clear();
  return scene;
}

Result fit_picture(const std::shared_ptr<kernels::Backend>& backend, const Scene& given, const Target& target,
                   Progress& progress, const std::function<void(const Estimate&)>& show) {
  const Scene scene = scene_to_fit(given, target);
  const Surface& surface = scene.surfaces().front();
  const LevelScale levels(*scene.volume(surface.source), surface.frame);
  Pyramid pyramid(*backend, working_scene(scene, target));
  std::vector<Candidate> candidates;
  for (const Estimate& found : search_views(*backend, pyramid, target, search_levels(surface, levels),
                                            scales.front().candidates, progress, search_progress)) {
    candidates.push_back({found, found});
  }
  if (candidates.empty())
    throw InputError(scene.volume(surface.source)->name,
                     "no level gives a surface to match the picture with");

  double done = search_progress;
  for (const Scale& scale : scales) {
    std::map<size_t, Descent> descents;
    keep_promising(candidates, scale.candidates, levels);
    const double each = (scale.progress - done) / static_cast<double>(candidates.size());
    double best_loss = std::numeric_limits<double>::infinity();
    for (Candidate& candidate : candidates) {
      const size_t resolution = std::min(
          std::max(scale.resolution, pyramid.resolution_for(candidate.estimate.level)), pyramid.finest());
      Descent& descent = descents
                             .try_emplace(resolution, backend, pyramid.scene(resolution), target,
                                          scale.subject_side, progress)
                             .first->second;
      const auto on_step = [&] {
        if (show && &candidate == candidates.data()) show(candidate.estimate);
      };
      refine(descent, candidate, scale, levels, surface.inside, on_step);
      if (show && candidate.loss < best_loss) show(candidate.estimate);
      best_loss = std::min(best_loss, candidate.loss);
      progress.report(done += each);
    }
    std::ranges::stable_sort(candidates, {}, &Candidate::loss);
  }

  Pipeline pipeline(backend);
  Candidate& best = candidates.front();
  best.start.colour = best.estimate.colour;
  best.start.look = best.estimate.look;
  return {compare(pipeline, with_estimate(scene, best.start), target),
          compare(pipeline, with_estimate(scene, best.estimate), target)};
}

}  // namespace isolens::fit
