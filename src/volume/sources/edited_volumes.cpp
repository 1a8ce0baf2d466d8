#include "volume/sources/edited_volumes.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "kernels/shared/filters/sample_voxels.h"
#include "volume/positions.h"
#include "volume/sources/computed_source.h"

namespace isolens {
namespace {

/// A recipe starts with one of these.
enum class Edit : uint8_t { blend, near };

double value_of(const FrameVoxels& frame, const glm::ivec3& first, size_t x) {
  return kernels::voxel_value(frame.voxels(), {first.x + static_cast<int>(x), first.y, first.z});
}

/// Returns those of the points that come within `reach` of the line through a row.
std::vector<glm::dvec3> points_near_row(const Volume& volume, const glm::ivec3& first,
                                        const std::vector<glm::dvec3>& points, double reach) {
  const glm::dvec3 start = world_position(volume, first);
  const glm::dvec3 direction = glm::normalize(glm::dvec3(volume.index_to_world[0]));
  std::vector<glm::dvec3> near;
  std::ranges::copy_if(points, std::back_inserter(near), [&](const glm::dvec3& point) {
    return glm::length(glm::cross(point - start, direction)) < reach;
  });
  return near;
}

}  // namespace

std::shared_ptr<const Volume> blended_volume(const std::shared_ptr<const Volume>& volume, int step,
                                             double share) {
  const auto of_frame = [=](const FrameId& frame, const Progress& progress) -> RowFunction {
    const int next = frame.number + step < volume->frames ? frame.number + step : frame.number;
    return [share, from = volume->load_frame(frame.number, progress),
            to = volume->load_frame(next, progress)](const glm::ivec3& first, std::span<double> values) {
      for (size_t x = 0; x < values.size(); ++x)
        values[x] = value_of(from, first, x) * (1 - share) + value_of(to, first, x) * share;
    };
  };
  return computed_volume(volume, {static_cast<double>(Edit::blend), 1.0 * step, share}, of_frame);
}

std::shared_ptr<const Volume> volume_near(const std::shared_ptr<const Volume>& volume,
                                          const std::vector<glm::dvec3>& points, double radius,
                                          bool fades_up) {
  std::vector<double> recipe{static_cast<double>(Edit::near), radius, fades_up ? 1.0 : 0.0};
  for (const glm::dvec3& point : points) recipe.insert(recipe.end(), {point.x, point.y, point.z});
  const auto of_frame = [=](const FrameId& frame, const Progress& progress) -> RowFunction {
    const Statistics range = volume->statistics(frame.number, progress);
    const double near_end = fades_up ? range.min : range.max;
    const double far_end = fades_up ? range.max : range.min;
    // The fade takes two voxels, so that any level leaves a smooth cut.
    const double ramp = smallest_spacing(*volume);
    return [=, held = volume->load_frame(frame.number, progress)](const glm::ivec3& first,
                                                                  std::span<double> values) {
      const std::vector<glm::dvec3> near = points_near_row(*volume, first, points, radius + ramp);
      std::ranges::fill(values, far_end);
      for (size_t x = 0; x < values.size() && !near.empty(); ++x) {
        const glm::dvec3 place = world_position(*volume, first + glm::ivec3(x, 0, 0));
        double distance = HUGE_VAL;
        for (const glm::dvec3& point : near) distance = std::min(distance, glm::distance(point, place));
        const double limit =
            std::lerp(near_end, far_end, std::clamp((distance - radius) / ramp / 2 + 0.5, 0.0, 1.0));
        const double value = value_of(held, first, x);
        values[x] = fades_up ? std::max(value, limit) : std::min(value, limit);
      }
    };
  };
  return computed_volume(volume, recipe, of_frame);
}

}  // namespace isolens
