#include "scene/fit_colouring.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <iterator>

#include "base/round_range.h"
#include "kernels/shared/filters/sample_voxels.h"
#include "scene/surface_points.h"

namespace isolens {
namespace {

/// A field counts as signed when its weaker sign reaches this share of the stronger, which noise seldom does.
constexpr double least_other_sign = 0.1;
/// Rounding a range to this many steps widens it by a tenth at most.
constexpr double least_range_steps = 20;

std::vector<double> values_at(const Scene& scene, std::span<const glm::dvec3> points) {
  const Colouring& colouring = scene.colouring;
  const Volume& source = *scene.volume(colouring.source);
  const glm::dmat4 to_source = glm::inverse(source.index_to_world);
  const glm::dvec3 centre = bounding_sphere(scene).centre;
  const FrameVoxels held =
      colouring.by == ColourBy::volume ? source.load_frame(colouring.frame) : FrameVoxels();
  const auto value_at = [&](const glm::dvec3& point) -> double {
    if (colouring.by == ColourBy::height) return point.z;
    if (colouring.by == ColourBy::radius) return glm::distance(point, centre);
    const glm::vec3 place = to_source * glm::dvec4(point, 1);
    return kernels::interpolated_value(held.voxels(), {place.x, place.y, place.z}, source.is_periodic);
  };
  std::vector<double> values;
  for (const glm::dvec3& point : points) {
    if (const double value = value_at(point); std::isfinite(value)) values.push_back(value);
  }
  return values;
}

}  // namespace

void fit_colouring(Scene& scene) {
  if (scene.colouring.by == ColourBy::none) return;
  std::vector<glm::dvec3> points;
  for (const Surface& surface : scene.surfaces()) {
    if (surface.visible && surface.mapped)
      std::ranges::copy(surface_points(scene, surface), std::back_inserter(points));
  }
  fit_colouring(scene, points);
}

void fit_colouring(Scene& scene, std::span<const glm::dvec3> points) {
  Colouring& colouring = scene.colouring;
  if (colouring.by == ColourBy::none) return;
  std::vector<double> values = values_at(scene, points);
  if (values.empty()) return;
  std::ranges::sort(values);
  // A hundredth of the values at each end may be outliers.
  const size_t outliers = values.size() / 100;
  glm::dvec2 range(values[outliers], values[values.size() - 1 - outliers]);
  const bool is_signed = colouring.by == ColourBy::volume && range.x < -least_other_sign * range.y &&
                         range.y > -least_other_sign * range.x;
  if (is_signed) range = glm::dvec2(-1, 1) * std::max(-range.x, range.y);
  colouring.range = std::isnormal(range.y - range.x) ? rounded_outward(range, least_range_steps)
                                                     : range.x + glm::dvec2(-0.5, 0.5);
  if (is_signed != (colouring.map == ColourMap::balance))
    colouring.map = is_signed ? ColourMap::balance : ColourMap::ocean;
}

}  // namespace isolens
