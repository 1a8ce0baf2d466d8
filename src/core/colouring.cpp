#include "core/colouring.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

#include "kernels/shared/sample_voxels.h"

namespace isolens {
namespace {

constexpr int rows_across = 64;

/// Where some evenly spread rows of voxels, along each axis, cross the surface. In world coordinates.
std::vector<glm::dvec3> points_on(const Surface& surface, const Volume& volume) {
  const kernels::Voxels voxels = volume.voxels(surface.frame);
  const auto& [low, high] = surface.crop;
  const glm::ivec3 first(low.x, low.y, low.z);
  const glm::ivec3 last = glm::min(glm::ivec3(high.x, high.y, high.z), volume.dims - 1);
  const glm::ivec3 steps = (last - first) / rows_across + 1;
  const auto excess = [&](const glm::ivec3& voxel) {
    const double value = kernels::voxel_value(voxels, {voxel.x, voxel.y, voxel.z});
    if (surface.inside == Inside::label) return value == surface.level ? 1.0 : -1.0;
    return value - surface.level;
  };
  std::vector<glm::dvec3> points;
  const auto follow_row = [&](glm::ivec3 voxel, int axis) {
    for (double here = excess(voxel); voxel[axis] < last[axis];) {
      glm::dvec3 place = voxel;
      ++voxel[axis];
      const double before = std::exchange(here, excess(voxel));
      if ((before > 0) == (here > 0) || !std::isfinite(before - here)) continue;
      place[axis] += before / (before - here);
      points.emplace_back(volume.index_to_world * glm::dvec4(place, 1));
    }
  };
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    glm::ivec3 start = first;
    for (start[v] = first[v]; start[v] <= last[v]; start[v] += steps[v]) {
      for (start[u] = first[u]; start[u] <= last[u]; start[u] += steps[u]) follow_row(start, axis);
    }
  }
  return points;
}

std::vector<double> values_on_surfaces(const Scene& scene) {
  const Colouring& colouring = scene.colouring;
  const Volume& source = *scene.volumes.at(colouring.volume);
  const glm::dmat4 to_source = glm::inverse(source.index_to_world);
  const glm::dvec3 centre = bounding_sphere(scene).centre;
  const auto value_at = [&](const glm::dvec3& point) -> double {
    if (colouring.by == ColourBy::height) return point.z;
    if (colouring.by == ColourBy::radius) return glm::distance(point, centre);
    const glm::vec3 place = to_source * glm::dvec4(point, 1);
    return kernels::interpolated_value(source.voxels(colouring.frame), {place.x, place.y, place.z},
                                       source.is_periodic);
  };
  std::vector<double> values;
  for (const Surface& surface : scene.surfaces) {
    if (!surface.visible || !surface.mapped) continue;
    for (const glm::dvec3& point : points_on(surface, *scene.volumes[surface.volume])) {
      if (scene.clip_plane && glm::dot(*scene.clip_plane, glm::dvec4(point, 1)) < 0) continue;
      if (const double value = value_at(point); std::isfinite(value)) values.push_back(value);
    }
  }
  return values;
}

/// Outwards, to about two digits of the range's width.
glm::dvec2 rounded(const glm::dvec2& range) {
  const double width = range.y - range.x;
  if (!std::isnormal(width)) return {range.x - 0.5, range.x + 0.5};
  double above = 1;
  double below = 1;
  while (width / above >= 200) above *= 10;
  while (width * below < 20 && below < 1e300) below *= 10;
  return glm::dvec2(std::floor(range.x / above * below), std::ceil(range.y / above * below)) * above / below;
}

}  // namespace

void fit_colouring(Scene& scene) {
  Colouring& colouring = scene.colouring;
  if (colouring.by == ColourBy::none) return;
  std::vector<double> values = values_on_surfaces(scene);
  if (values.empty()) return;
  std::ranges::sort(values);
  const size_t outliers = values.size() / 100;
  glm::dvec2 range(values[outliers], values[values.size() - 1 - outliers]);
  const bool is_signed =
      colouring.by == ColourBy::volume && range.x < -0.1 * range.y && range.y > -0.1 * range.x;
  if (is_signed) range = glm::dvec2(-1, 1) * std::max(-range.x, range.y);
  colouring.range = rounded(range);
  if (is_signed != (colouring.map == ColourMap::balance))
    colouring.map = is_signed ? ColourMap::balance : ColourMap::ocean;
}

}  // namespace isolens
