#include "scene/colours/fit_colouring.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <iterator>

#include "base/round_range.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "kernels/shared/maths/elementary.h"
#include "scene/colours/colour_maps.h"
#include "scene/figure/ticks.h"
#include "scene/shown_voxels.h"
#include "scene/surface_points.h"
#include "volume/positions.h"
#include "volume/value_scale.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// A field counts as signed when its weaker sign reaches this share of the stronger, which noise seldom does.
constexpr double least_other_sign = 0.1;
/// Rounding a range to this many steps widens it by a tenth at most.
constexpr double least_range_steps = 20;

/// Returns the value at each point. With a scale they are worked out precisely.
std::vector<double> sampled_values(const Scene& scene, const Colouring& colouring,
                                   std::span<const glm::dvec3> points, const ValueScale& scale) {
  const std::shared_ptr<const Volume> shown =
      colouring.by == ColourBy::volume ? shown_volume(scene, colouring) : scene.first_volume();
  const Volume& source = *shown;
  const glm::dmat4 to_source = glm::inverse(source.index_to_world);
  const glm::dvec3 centre = bounding_sphere(scene).centre;
  const FrameVoxels held =
      colouring.by == ColourBy::volume ? source.load_frame(colouring.frame) : FrameVoxels();
  kernels::Voxels voxels = held.voxels();
  voxels.slope *= scale.factor;
  voxels.intercept = scale(voxels.intercept);
  const auto value_at = [&](const glm::dvec3& point) -> double {
    if (colouring.by == ColourBy::height) return point.z;
    if (colouring.by == ColourBy::radius) return glm::distance(point, centre);
    const glm::vec3 voxel = voxel_at_even_position(source, to_source * glm::dvec4(point, 1));
    const kernels::Float3 place{voxel.x, voxel.y, voxel.z};
    if (scale.is_identity()) return kernels::interpolated_value(voxels, place, source.is_periodic);
    return kernels::precisely_interpolated_value(voxels, place, source.is_periodic) / scale.factor +
           scale.offset;
  };
  std::vector<double> values(points.size());
  std::ranges::transform(points, values.begin(), value_at);
  return values;
}

/// Returns the finite ones, in order.
std::vector<double> values_at(const Scene& scene, const Colouring& colouring,
                              std::span<const glm::dvec3> points, const ValueScale& scale = {}) {
  std::vector<double> values = sampled_values(scene, colouring, points, scale);
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  std::ranges::sort(values);
  return values;
}

/// The values on a surface may span only a sliver of the volume's range, so a first look finds where they
/// lie.
std::vector<double> resolved_values_at(const Scene& scene, const Colouring& colouring,
                                       std::span<const glm::dvec3> points) {
  if (colouring.by != ColourBy::volume) return values_at(scene, colouring, points);
  const Volume& source = *scene.volume(colouring.source);
  const Statistics all = source.statistics(colouring.frame);
  std::vector<double> values = values_at(scene, colouring, points, scale_for(source, {all.min, all.max}));
  if (values.empty()) return values;
  const double middle = values[values.size() / 2];
  // Floats may have made all of them one value, so a range of a few of their steps is looked at.
  const double reach = std::max((values.back() - values.front()) / 2, std::abs(middle) * FLT_EPSILON);
  const ValueScale closer = scale_for(source, {middle - reach, middle + reach});
  if (closer.is_identity()) return values;
  // If the values half a voxel away are far apart, the surface is one of their own levels. A closer look
  // would then show only the rounding of its points.
  std::vector<glm::dvec3> moved(points.begin(), points.end());
  for (glm::dvec3& point : moved) point += glm::dvec3(source.index_to_world * glm::dvec4(0.5, 0.5, 0.5, 0));
  const std::vector<double> nearby =
      values_at(scene, colouring, moved, scale_for(source, {all.min, all.max}));
  const bool is_own_level = !nearby.empty() && quantile(nearby, 0.75) > quantile(nearby, 0.25) &&
                            scale_for(source, {quantile(nearby, 0.25), quantile(nearby, 0.75)}).is_identity();
  return is_own_level ? values : values_at(scene, colouring, points, closer);
}

std::vector<glm::dvec3> mapped_surface_points(const Scene& scene) {
  std::vector<glm::dvec3> points;
  for (const Surface& surface : scene.surfaces()) {
    if (surface.visible && surface.mapped && surface.colouring.by == ColourBy::none)
      std::ranges::copy(surface_points(scene, surface), std::back_inserter(points));
  }
  return points;
}

void fit_to_points(const Scene& scene, Colouring& colouring, std::span<const glm::dvec3> points) {
  if (colouring.by == ColourBy::none) return;
  std::vector<double> values = resolved_values_at(scene, colouring, points);
  if (colouring.is_logarithmic) std::erase_if(values, [](double value) { return value <= 0; });
  if (values.empty()) return;
  // A hundredth of the values at each end may be outliers.
  const size_t outliers = values.size() / 100;
  glm::dvec2 range(values[outliers], values[values.size() - 1 - outliers]);
  const bool is_signed = colouring.by == ColourBy::volume && range.x < -least_other_sign * range.y &&
                         range.y > -least_other_sign * range.x;
  if (is_signed) range = glm::dvec2(-1, 1) * std::max(-range.x, range.y);
  colouring.range = std::isnormal(range.y - range.x) ? rounded_outward(range, least_range_steps)
                                                     : range.x + glm::dvec2(-0.5, 0.5);
  if (colouring.is_logarithmic)
    colouring.range = {round_length(range.x), next_round_length(round_length(range.y))};
  // Whoever has chosen a map by its usual name knows what it is for.
  if (colouring.map < ColourMap::viridis && is_signed != (colouring.map == ColourMap::balance))
    colouring.map = is_signed ? ColourMap::balance : ColourMap::ocean;
}

}  // namespace

void fit_colouring(Scene& scene) {
  if (scene.colouring.by != ColourBy::none) fit_colouring(scene, mapped_surface_points(scene));
}

double uncoloured_share(const Scene& scene) {
  if (scene.colouring.by != ColourBy::volume) return 0;
  const std::vector<glm::dvec3> points = mapped_surface_points(scene);
  if (points.empty()) return 0;
  return 1 - static_cast<double>(resolved_values_at(scene, scene.colouring, points).size()) /
                 static_cast<double>(points.size());
}

void fit_colouring(Scene& scene, std::span<const glm::dvec3> points) {
  fit_to_points(scene, scene.colouring, points);
}

void fit_own_colouring(Scene& scene, size_t surface) {
  Surface& own = scene.surfaces()[surface];
  if (own.colouring.by != ColourBy::none) fit_to_points(scene, own.colouring, surface_points(scene, own));
}

std::vector<double> colouring_values(const Scene& scene, const Colouring& colouring,
                                     std::span<const glm::dvec3> points) {
  return sampled_values(scene, colouring, points,
                        colouring.by == ColourBy::volume
                            ? scale_for(*scene.volume(colouring.source), colouring.range)
                            : ValueScale());
}

Colour mapped_colour(const Colouring& colouring, double value, Colour own) {
  // This is the grey of the kernels, in sRGB.
  if (std::isnan(value)) return {0x95, 0x95, 0x95};
  if (const glm::dvec2 unmapped = unmapped_values(colouring); value > unmapped.x && value < unmapped.y)
    return own;
  const auto scaled = [&](double number) {
    return colouring.uses_logarithm() ? kernels::logarithm(std::clamp(number, DBL_MIN, DBL_MAX)) : number;
  };
  const double share =
      (scaled(value) - scaled(colouring.range.x)) / (scaled(colouring.range.y) - scaled(colouring.range.x));
  return map_swatch(colouring.map, std::isnan(share) ? 0 : share);
}

glm::dvec2 unmapped_values(const Colouring& colouring) {
  if (!colouring.threshold) return {0, 0};
  const bool is_signed =
      (colouring.range.x < 0 && colouring.range.y > 0) || (colouring.range.x > 0 && colouring.range.y < 0);
  return is_signed ? glm::dvec2(-1, 1) * std::abs(*colouring.threshold)
                   : glm::dvec2(-HUGE_VAL, *colouring.threshold);
}

}  // namespace isolens
