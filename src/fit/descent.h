// Lowers the difference from the target at one scale.
#pragma once

#include <functional>

#include "base/progress.h"
#include "fit/picture_gradient.h"
#include "fit/target.h"
#include "render/pipeline.h"

namespace isolens::fit {

struct Candidate {
  /// This is where the search put it.
  Estimate start;
  Estimate estimate;
  double loss = 0;
};

struct DescentPlan {
  /// The difference is blurred this many times. More passes see further, and less exactly.
  int blur_passes = 0;
  int max_steps = 0;
  /// A change of level that matters at this scale; zero keeps the level.
  double level_probe = 0;
};

/// The difference comes from the true picture, so it vanishes at the true view whatever the gradient's flaws.
/// Steps are scaled by the curvature, as in Levenberg-Marquardt.
class Descent {
 public:
  /// Renders `scene` with the subject about `subject_side` pixels across, or at the target's size if that is
  /// less.
  Descent(const std::shared_ptr<kernels::Backend>& backend, const Scene& scene, const Target& target,
          double subject_side, Progress& progress);

  /// Calls `on_step` after each step that helped.
  void descend(Candidate& candidate, const DescentPlan& plan, const std::function<void()>& on_step);
  /// Keeps the best of the levels up to `count` probes away, which steps alone may not reach.
  void try_levels(Candidate& candidate, const DescentPlan& plan, int count);
  /// Gives the surface the target's mean colour.
  void match_colour(Estimate& estimate);
  /// Keeps the look, or takes the named one that comes nearest; each with its best colour.
  void match_look(Estimate& estimate, const DescentPlan& plan);

 private:
  using Curvature = std::array<Step, freedom_count>;

  LinearImage render(const Estimate& estimate);
  LinearImage difference(const Estimate& estimate, const DescentPlan& plan);
  Step probes(const DescentPlan& plan) const;
  Step gradient(LinearImage difference, const DescentPlan& plan);
  Curvature curvature(const Estimate& estimate, const LinearImage& base, const DescentPlan& plan,
                      Step& stiffness);

  LinearImage target_;
  Scene scene_;
  BoundingSphere bounds_;
  /// This is measured in pixels of `target_`.
  double subject_radius_;

  Progress& progress_;
  Pipeline pipeline_;
  PictureGradient picture_gradient_;
};

}  // namespace isolens::fit
