#include "volume/levels/distance_field.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/filters/sample_voxels.h"
#include "volume/positions.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

/// This many voxels along each axis stand in for the rest.
constexpr int probes_across = 24;

double value_at(const kernels::Voxels& voxels, const glm::ivec3& voxel) {
  return kernels::voxel_value(voxels, {voxel.x, voxel.y, voxel.z});
}

/// Leaves out the flat places, since distances are often cut off at some limit.
SortedValues gradient_sizes(const VolumeInfo& volume, const kernels::Voxels& voxels,
                            const Statistics& range) {
  const glm::dmat3 to_world = glm::transpose(glm::inverse(glm::dmat3(volume.index_to_world)));
  const glm::ivec3 steps = volume.dims / probes_across + 1;
  const double unit = range.max / 2 - range.min / 2;
  SortedValues sizes;
  const auto add = [&](const glm::ivec3& voxel) {
    glm::dvec3 gradient(0);
    for (int axis = 0; axis < 3; ++axis) {
      glm::ivec3 next = voxel;
      ++next[axis];
      const double here = value_at(voxels, voxel);
      const double there = value_at(voxels, next);
      if (std::max(here, there) == range.max || std::min(here, there) == range.min) return;
      gradient[axis] =
          (there - here) / unit / (even_position(volume, next) - even_position(volume, voxel))[axis];
    }
    if (const double size = glm::length(to_world * gradient); std::isfinite(size)) sizes.push_back(size);
  };
  for (int z = 0; z + 1 < volume.dims.z; z += steps.z) {
    for (int y = 0; y + 1 < volume.dims.y; y += steps.y) {
      for (int x = 0; x + 1 < volume.dims.x; x += steps.x) add({x, y, z});
    }
  }
  std::ranges::sort(sizes);
  return sizes;
}

}  // namespace

double share_of_border_enclosed(const kernels::Voxels& voxels, const kernels::CropBox& box, double level,
                                Inside inside) {
  const glm::ivec3 first(box.first.x, box.first.y, box.first.z);
  const glm::ivec3 last = glm::min(glm::ivec3(box.last.x, box.last.y, box.last.z),
                                   glm::ivec3(voxels.dims.x, voxels.dims.y, voxels.dims.z) - 1);
  const glm::ivec3 steps = glm::max(last - first, 0) / probes_across + 1;
  double enclosed = 0;
  double count = 0;
  for (int face = 0; face < 6 && smallest(kernels::Int3{last.x, last.y, last.z} - box.first) >= 0; ++face) {
    const int axis = face / 2;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    glm::ivec3 voxel = face % 2 == 0 ? first : last;
    for (voxel[v] = first[v]; voxel[v] <= last[v]; voxel[v] += steps[v]) {
      for (voxel[u] = first[u]; voxel[u] <= last[u]; voxel[u] += steps[u]) {
        const double value = value_at(voxels, voxel);
        ++count;
        if (inside == Inside::below ? value < level : value >= level) ++enclosed;
      }
    }
  }
  return count > 0 ? enclosed / count : 0;
}

std::optional<Inside> distance_field_inside(const VolumeInfo& volume, const kernels::Voxels& voxels,
                                            const Statistics& range) {
  // An object may touch the border, as one that stands on a floor does.
  constexpr double least_outside_border = 0.8;
  // Distances that were learnt or fused are only roughly true, and have creases.
  constexpr double most_spread = 0.15;
  constexpr size_t least_probes = 30;
  if (range.min >= 0 || range.max <= 0) return std::nullopt;
  const double positive = share_of_border_enclosed(voxels, {}, 0, Inside::above);
  const double negative = share_of_border_enclosed(voxels, {}, 0, Inside::below);
  if (std::max(positive, negative) < least_outside_border) return std::nullopt;
  const SortedValues sizes = gradient_sizes(volume, voxels, range);
  if (sizes.size() < least_probes ||
      quantile(sizes, 0.8) - quantile(sizes, 0.2) >= 2 * most_spread * quantile(sizes, 0.5))
    return std::nullopt;
  return positive > negative ? Inside::below : Inside::above;
}

bool is_negative_inside(const Volume& volume, int frame) {
  if (!volume.has_voxels()) return false;
  const FrameVoxels held = volume.load_frame(frame);
  return distance_field_inside(volume, held.voxels(), volume.statistics(frame)) == Inside::below;
}

}  // namespace isolens
