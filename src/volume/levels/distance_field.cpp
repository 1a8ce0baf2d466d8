#include "volume/levels/distance_field.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <numeric>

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

struct Gradients {
  SortedValues sizes;
  glm::dvec3 sum_of_directions{0};
  /// This many were taken at a positive value.
  double positive = 0;
};

/// Leaves out the flat places, since distances are often cut off at some limit.
Gradients probe_gradients(const VolumeInfo& volume, const kernels::Voxels& voxels, const Statistics& range) {
  const glm::dmat3 to_world = glm::transpose(glm::inverse(glm::dmat3(volume.index_to_world)));
  const glm::ivec3 steps = volume.dims / probes_across + 1;
  const double unit = range.max / 2 - range.min / 2;
  Gradients found;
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
    const double size = glm::length(to_world * gradient);
    if (!std::isfinite(size)) return;
    found.sizes.push_back(size);
    if (size > 0) found.sum_of_directions += to_world * gradient / size;
    if (value_at(voxels, voxel) > 0) ++found.positive;
  };
  for (int z = 0; z + 1 < volume.dims.z; z += steps.z) {
    for (int y = 0; y + 1 < volume.dims.y; y += steps.y) {
      for (int x = 0; x + 1 < volume.dims.x; x += steps.x) add({x, y, z});
    }
  }
  std::ranges::sort(found.sizes);
  return found;
}

/// An object may cut the border or stand on a floor, so the faces and the corners of the grid both count.
/// Where all of them are NaN, it returns nothing.
std::optional<double> positive_share_outside(const kernels::Voxels& voxels) {
  const double positive = share_of_border_enclosed(voxels, {}, 0, Inside::above);
  const double negative = share_of_border_enclosed(voxels, {}, 0, Inside::below);
  if (positive + negative == 0) return std::nullopt;
  const glm::ivec3 last = glm::ivec3(voxels.dims.x, voxels.dims.y, voxels.dims.z) - 1;
  double corners = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const double value = value_at(voxels, last * glm::ivec3(corner & 1, corner >> 1 & 1, corner >> 2));
    corners += std::isnan(value) ? 0.5 : value > 0 ? 1 : 0;
  }
  return std::midpoint(positive / (positive + negative), corners / 8);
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
  // The outside has at least this share of one sign.
  constexpr double least_majority = 0.55;
  // The gradients of a ramp all point one way, and those around an object do not.
  constexpr double most_alignment = 0.9;
  // Distances that were learnt or fused are only roughly true, and have creases.
  constexpr double most_spread = 0.15;
  constexpr size_t least_probes = 30;
  if (range.min >= 0 || range.max <= 0) return std::nullopt;
  const auto [sizes, sum_of_directions, positive_probes] = probe_gradients(volume, voxels, range);
  const auto count = static_cast<double>(sizes.size());
  if (sizes.size() < least_probes || glm::length(sum_of_directions) > most_alignment * count ||
      quantile(sizes, 0.8) - quantile(sizes, 0.2) >= 2 * most_spread * quantile(sizes, 0.5))
    return std::nullopt;
  // Of a narrow band around an object, the outer half is the larger.
  const double positive = positive_share_outside(voxels).value_or(positive_probes / count);
  if (std::max(positive, 1 - positive) < least_majority) return std::nullopt;
  return positive > 0.5 ? Inside::below : Inside::above;
}

bool is_negative_inside(const Volume& volume, int frame) {
  if (!volume.has_voxels()) return false;
  const Volume& sample = volume.for_guesses();
  const FrameVoxels held = sample.load_frame(frame);
  return distance_field_inside(sample, held.voxels(), sample.statistics(frame)) == Inside::below;
}

}  // namespace isolens
