#include "scene/surface_points.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>

#include "kernels/shared/filters/sample_voxels.h"
#include "mesh/world_box.h"
#include "volume/large/pyramid.h"
#include "volume/positions.h"

namespace isolens {

std::vector<glm::dvec3> surface_points(const Scene& scene, const Surface& surface) {
  constexpr int rows_across = 64;
  const Volume& whole = *scene.volume(surface.source);
  const std::shared_ptr<const Volume> overview =
      whole.is_large() ? overview_of_crop(whole, surface.crop) : nullptr;
  const Volume& volume = overview ? *overview : whole;
  const FrameVoxels held = volume.load_frame(surface.frame);
  const kernels::Voxels& voxels = held.voxels();
  const auto [low, high] = overview ? kernels::CropBox() : surface.crop;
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
      const glm::dvec4 point = glm::dvec4(world_position(volume, place), 1);
      if (!scene.clip_plane || glm::dot(*scene.clip_plane, point) >= 0) points.emplace_back(point);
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

BoundingSphere sphere_around(std::span<const glm::dvec3> points) {
  if (points.empty()) return {};
  const auto [low, high] = WorldBox::around(points);
  const glm::dvec3 centre = (low + high) / 2.0;
  double radius = 0;
  for (const glm::dvec3& point : points) radius = std::max(radius, glm::distance(point, centre));
  return {centre, radius > 0 ? radius : 1};
}

double zoom_for_molecule(const Scene& scene) {
  // The usual levels of a density or an orbital reach about this many ångströms from a nucleus.
  constexpr double beyond_atoms = 1.5;
  constexpr double beyond_surfaces = 1.15;
  const BoundingSphere all = bounding_sphere(scene);
  const Volume& volume = *scene.first_volume();
  double radius = 0;
  for (const Atom& atom : volume.atoms)
    radius = std::max(
        radius, glm::distance(atom.position, all.centre) + (volume.units == "angstrom" ? beyond_atoms : 0));
  for (const Surface& surface : scene.surfaces()) {
    for (const glm::dvec3& point : surface_points(scene, surface))
      radius = std::max(radius, beyond_surfaces * glm::distance(point, all.centre));
  }
  constexpr double most = 10;
  // Steps of a twentieth keep the zoom a short number.
  constexpr double steps = 20;
  return radius > 0 ? std::clamp(std::floor(steps * all.radius / radius) / steps, 1.0, most) : 1;
}

}  // namespace isolens
