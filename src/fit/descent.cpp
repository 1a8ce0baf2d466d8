#include "fit/descent.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <numbers>
#include <utility>

#include "scene/look.h"

namespace isolens::fit {
namespace {

/// A larger target is shrunk to this, since each step renders a dozen pictures.
constexpr double max_pixels = 1 << 20;
/// A step is measured in probes. A longer one would leave the range where the curvature holds.
constexpr double longest_step = 5;
constexpr double shortest_step = 0.02;

LinearImage working_target(const Target& target, double subject_side) {
  const LinearImage& full = target.linear;
  const double wanted = subject_side / std::sqrt(static_cast<double>(target.subject_area));
  const double allowed = std::sqrt(max_pixels / static_cast<double>(full.pixels.size()));
  // At the target's own size the samples fall where its samples fell, which is worth twice the pixels.
  constexpr double nearly_full_size = 0.7;
  if (wanted > nearly_full_size && allowed >= 1) return full;
  return shrunk(full,
                std::max(1, static_cast<int>(std::min(full.width, full.height) * std::min(wanted, allowed))));
}

Scene sized_like(Scene scene, const LinearImage& image) {
  scene.width = image.width;
  scene.height = image.height;
  return scene;
}

double squared_length(const LinearImage& image) {
  double sum = 0;
  for (const glm::vec3& pixel : image.pixels) sum += glm::dot(pixel, pixel);
  return sum;
}

LinearImage minus(LinearImage image, const LinearImage& other) {
  for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] -= other.pixels[i];
  return image;
}

/// Solves by Gauss-Jordan elimination. An unknown that nothing determines is zero.
Step solve(std::array<Step, freedom_count> rows, Step right) {
  for (int column = 0; column < freedom_count; ++column) {
    int pivot = column;
    for (int row = column; row < freedom_count; ++row) {
      if (std::abs(rows[row][column]) > std::abs(rows[pivot][column])) pivot = row;
    }
    std::swap(rows[column], rows[pivot]);
    std::swap(right[column], right[pivot]);
    for (int row = 0; row < freedom_count && rows[column][column] != 0; ++row) {
      const double factor = row == column ? 0 : rows[row][column] / rows[column][column];
      for (int i = 0; i < freedom_count; ++i) rows[row][i] -= factor * rows[column][i];
      right[row] -= factor * right[column];
    }
  }
  for (int i = 0; i < freedom_count; ++i) {
    right[i] /= rows[i][i];
    if (!std::isfinite(right[i])) right[i] = 0;
  }
  return right;
}

double longest(const Step& step) {
  return std::abs(std::ranges::max(step, {}, [](double part) { return std::abs(part); }));
}

}  // namespace

Descent::Descent(const std::shared_ptr<kernels::Backend>& backend, const Scene& scene, const Target& target,
                 double subject_side, Progress& progress)
    : target_(working_target(target, subject_side)),
      scene_(sized_like(scene, target_)),
      bounds_(bounding_sphere(scene)),
      subject_radius_(std::sqrt(static_cast<double>(target.subject_area) / std::numbers::pi) * target_.width /
                      target.image.width),
      progress_(progress),
      pipeline_(backend),
      picture_gradient_(*backend, scene_) {}

LinearImage Descent::render(const Estimate& estimate) {
  progress_.check();
  return to_linear(pipeline_.draw(with_estimate(scene_, estimate)).download(), scene_.background);
}

LinearImage Descent::difference(const Estimate& estimate, const DescentPlan& plan) {
  LinearImage image = minus(render(estimate), target_);
  blur(image, plan.blur_passes);
  return image;
}

/// A probe is a trial step along one freedom. Each moves the picture by about half the width of the blur.
Step Descent::probes(const DescentPlan& plan) const {
  const double pixels = 0.6 * std::sqrt(0.5 + plan.blur_passes / 2.0);
  const double turn = pixels / subject_radius_;
  const double pan = 2 * pixels / std::min(target_.width, target_.height);
  return {1.5 * turn, 1.5 * turn, turn, pan, pan, turn, plan.level_probe};
}

/// Gives the change in half the blurred difference's squared length, for each probe.
Step Descent::gradient(LinearImage difference, const DescentPlan& plan) {
  blur(difference, plan.blur_passes);
  Step gradient = picture_gradient_.pull_back(difference);
  std::ranges::transform(gradient, probes(plan), gradient.begin(), std::multiplies());
  return gradient;
}

/// Returns how the gradient changes with each probe. `stiffness` gets how much the picture changes, which
/// scales the damping.
Descent::Curvature Descent::curvature(const Estimate& estimate, const LinearImage& base,
                                      const DescentPlan& plan, Step& stiffness) {
  Curvature rows{};
  for (int freedom = 0; freedom < freedom_count; ++freedom) {
    Step step{};
    step[freedom] = probes(plan)[freedom];
    LinearImage change = minus(difference(moved(estimate, step, bounds_), plan), base);
    stiffness[freedom] = squared_length(change);

    const Step answer = gradient(std::move(change), plan);
    for (int row = 0; row < freedom_count; ++row) rows[row][freedom] = answer[row];
  }
  return rows;
}

void Descent::descend(Candidate& candidate, const DescentPlan& plan, const std::function<void()>& on_step) {
  constexpr double least_gain = 0.01;
  LinearImage current = difference(candidate.estimate, plan);
  candidate.loss = squared_length(current);
  Curvature rows{};
  Step stiffness{};
  bool is_stale = true;

  const auto try_step = [&](const Step& slope, double damping) {
    Curvature damped = rows;
    for (int i = 0; i < freedom_count; ++i) damped[i][i] += damping * stiffness[i];
    Step step = solve(damped, slope);
    if (longest(step) < shortest_step) return false;
    const double scale = -std::min(1.0, longest_step / longest(step));
    std::ranges::transform(step, probes(plan), step.begin(),
                           [&](double part, double probe) { return part * probe * scale; });
    const Estimate next = moved(candidate.estimate, step, bounds_);
    LinearImage next_difference = difference(next, plan);
    const double loss = squared_length(next_difference);
    if (loss >= candidate.loss) return false;
    candidate.estimate = next;
    candidate.loss = loss;
    current = std::move(next_difference);
    return true;
  };

  for (int step = 0; step < plan.max_steps; ++step) {
    picture_gradient_.linearise(candidate.estimate);
    if (is_stale) rows = curvature(candidate.estimate, current, plan, stiffness);
    const Step slope = gradient(current, plan);
    const double before = candidate.loss;
    if (try_step(slope, 0.02) || try_step(slope, 0.3) || try_step(slope, 2)) on_step();
    const bool has_stalled = candidate.loss > before * (1 - least_gain);
    if (has_stalled && is_stale) break;
    is_stale = has_stalled;
  }
}

void Descent::try_levels(Candidate& candidate, const DescentPlan& plan, int count) {
  const Estimate start = candidate.estimate;
  candidate.loss = squared_length(difference(start, plan));
  for (int away = -count; away <= count && plan.level_probe != 0; ++away) {
    if (away == 0) continue;
    Estimate other = start;
    other.level += away * plan.level_probe;
    const double loss = squared_length(difference(other, plan));
    if (loss < candidate.loss) candidate = {candidate.start, other, loss};
  }
}

void Descent::match_look(Estimate& estimate, const DescentPlan& plan) {
  const Estimate start = estimate;
  match_colour(estimate);
  double least = squared_length(difference(estimate, plan));
  for (const EnumEntry<NamedLook>& named : enum_table<NamedLook>) {
    if (look_of(named.value) == start.look) continue;
    Estimate other = start;
    other.look = look_of(named.value);
    match_colour(other);
    const double loss = squared_length(difference(other, plan));
    if (loss >= least) continue;
    least = loss;
    estimate = other;
  }
}

void Descent::match_colour(Estimate& estimate) {
  const auto rendered_in = [&](Colour colour) {
    return render({estimate.camera, estimate.level, colour, estimate.look});
  };
  // A pixel is nearly linear in the surface's colour; black and a shade near the present one give the line.
  const auto not_black = [](uint8_t code) { return std::max<uint8_t>(code, 0x30); };
  const Colour shade{not_black(estimate.colour.red), not_black(estimate.colour.green),
                     not_black(estimate.colour.blue)};
  const LinearImage unlit = rendered_in({0, 0, 0});
  const LinearImage lit = minus(rendered_in(shade), unlit);
  const glm::vec3 background = to_linear(scene_.background);
  glm::dvec3 wanted(0);
  glm::dvec3 given(0);
  for (size_t i = 0; i < lit.pixels.size(); ++i) {
    // Where the target has no subject, it says nothing of the colour.
    if (lit.pixels[i] == glm::vec3(0) ||
        glm::distance(target_.pixels[i], background) < glm::distance(lit.pixels[i], glm::vec3(0)) / 16)
      continue;
    wanted += (target_.pixels[i] - unlit.pixels[i]) * lit.pixels[i];
    given += lit.pixels[i] * lit.pixels[i];
  }
  if (given.r > 0 && given.g > 0 && given.b > 0)
    estimate.colour = to_colour(glm::vec3(wanted / given) * to_linear(shade));
}

}  // namespace isolens::fit
