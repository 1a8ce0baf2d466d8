#include "volume/sources/lasso_source.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>
#include <span>

#include "base/chunks.h"
#include "volume/large/pyramid.h"
#include "volume/positions.h"

namespace isolens {
namespace {

/// Gives the signed distance to a lasso's wall from a table, since an outline may have hundreds of sides.
class LassoDistance {
 public:
  explicit LassoDistance(const LassoShape& shape) : shape_(shape), origin_(shape.outline.front()) {
    const glm::dvec3 normal = shape.normal().value_or(glm::dvec3(0, 0, 1));
    const glm::dvec3 right = glm::normalize(
        glm::cross(normal, std::abs(normal.z) < 0.5 ? glm::dvec3(0, 0, 1) : glm::dvec3(0, 1, 0)));
    to_plane_ = glm::transpose(glm::dmat3(right, glm::cross(normal, right), normal));
    std::vector<glm::dvec2> corners;
    corners.reserve(shape.outline.size());
    for (const glm::dvec3& point : shape.outline) corners.emplace_back(to_plane_ * (point - origin_));
    glm::dvec2 high = low_ = corners.front();
    for (const glm::dvec2& corner : corners) {
      low_ = glm::min(low_, corner);
      high = glm::max(high, corner);
    }
    step_ = (high - low_) / (side - 1.0);
    for_each_chunk(side, 1, [&](size_t row, size_t /*end*/) {
      for (size_t column = 0; column < side; ++column)
        table_[row * side + column] = distance_to_outline(corners, low_ + step_ * glm::dvec2(column, row));
    });
  }

  /// It is positive on the side that is kept.
  double operator()(const glm::dvec3& world) const {
    glm::dvec3 point = to_plane_ * (world - origin_);
    double spread = 1;
    if (shape_.eye) {
      const glm::dvec3 eye = to_plane_ * (*shape_.eye - origin_);
      // What lies behind the eye is outside the cone.
      constexpr double least_spread = 1e-6;
      spread = std::max((eye.z - point.z) / eye.z, least_spread);
      point = eye + (point - eye) / spread;
    }
    const glm::dvec2 cell = (glm::dvec2(point) - low_) / step_;
    const glm::dvec2 within = glm::clamp(cell, 0.0, side - 1.0);
    const glm::uvec2 low = glm::min(within, side - 2.0);
    const glm::dvec2 share = within - glm::dvec2(low);
    const double* const row = &table_[low.y * side + low.x];
    double distance =
        glm::mix(glm::mix(row[0], row[1], share.x), glm::mix(row[side], row[side + 1], share.x), share.y);
    if (cell != within) distance = glm::length(glm::dvec3((cell - within) * step_, distance));
    return distance * (shape_.keeps_inside ? -spread : spread);
  }

 private:
  static constexpr size_t side = 512;

  /// It is negative inside. Where the outline crosses itself, all that it winds around is inside.
  static double distance_to_outline(const std::vector<glm::dvec2>& corners, const glm::dvec2& point) {
    double least = HUGE_VAL;
    int winding = 0;
    glm::dvec2 from = corners.back() - point;
    for (const glm::dvec2& corner : corners) {
      const glm::dvec2 to = corner - point;
      const glm::dvec2 run = to - from;
      const glm::dvec2 nearest =
          from + run * kernels::clamped(-glm::dot(from, run) / glm::dot(run, run), 0.0, 1.0);
      least = std::min(least, glm::dot(nearest, nearest));
      if ((from.y <= 0) != (to.y <= 0) && (from.x * to.y > from.y * to.x) == (to.y > 0))
        winding += to.y > 0 ? 1 : -1;
      from = to;
    }
    return winding != 0 ? -std::sqrt(least) : std::sqrt(least);
  }

  LassoShape shape_;
  glm::dvec3 origin_;
  glm::dmat3 to_plane_{1};
  glm::dvec2 low_{0}, step_{1};
  std::vector<double> table_ = std::vector<double>(side * side);
};

template <class Stored>
Stored to_stored(double value) {
  if constexpr (std::is_same_v<Stored, kernels::Half>) {
    return kernels::to_half(static_cast<float>(value));
  } else if constexpr (std::is_integral_v<Stored>) {
    using Limits = std::numeric_limits<Stored>;
    return static_cast<Stored>(std::clamp<double>(std::round(value), Limits::min(), Limits::max()));
  } else {
    return static_cast<Stored>(value);
  }
}

class LassoSource final : public VoxelSource {
 public:
  /// `whole` is the volume itself, or the large one that it is a level of.
  LassoSource(std::shared_ptr<const Volume> volume, std::shared_ptr<const Volume> whole,
              std::vector<LassoShape> shapes, LassoFill fill)
      : VoxelSource(*volume),
        volume_(std::move(volume)),
        whole_(std::move(whole)),
        shapes_(std::move(shapes)),
        fill_(fill) {}

  bool is_made_of(const std::vector<LassoShape>& shapes, LassoFill fill) const {
    return shapes == shapes_ && fill == fill_;
  }

  uint64_t revision() const override { return volume_->revision(); }
  glm::ivec3 chunk_dims(int resolution) const override {
    return volume_->voxel_source()->chunk_dims(resolution);
  }
  bool is_on_demand() const override { return volume_->is_on_demand(); }

  void read(const FrameId& frame, const IndexBox& box, std::byte* destination,
            const Progress& progress) const override {
    std::call_once(has_distances_,
                   [&] { distances_ = std::vector<LassoDistance>(shapes_.begin(), shapes_.end()); });
    const FrameVoxels held = whole_->is_large() ? FrameVoxels() : volume_->load_frame(frame.number, progress);
    if (held.bytes()) {
      copy_box(held.bytes().get(), box, destination);
    } else {
      volume_->read_box(frame, box, destination, progress);
    }
    const Statistics values = whole_->statistics(frame.number, progress);
    for_each_chunk(box.dims.z, 1, [&](size_t z, size_t /*end*/) {
      progress.check();
      kernels::with_stored_type(type(), [&]<class Stored>(Stored) {
        for (int y = 0; y < box.dims.y; ++y) {
          Stored* const row = reinterpret_cast<Stored*>(destination) + (z * box.dims.y + y) * box.dims.x;
          cut_row<Stored>({row, row + box.dims.x}, box.first + glm::ivec3(0, y, z), values);
        }
      });
    });
  }

 private:
  template <class Stored>
  void cut_row(std::span<Stored> row, const glm::ivec3& first, const Statistics& values) const {
    // In perspective, the distance can change somewhat faster than the point moves.
    constexpr double safe_share = 0.5;
    const Volume& volume = *volume_;
    const glm::dvec3 steps = longest_steps(volume);
    const glm::dmat3 axes(volume.index_to_world);
    const double along_x = glm::length(axes[0]) * steps.x;
    const double ramp = std::max({along_x, glm::length(axes[1]) * steps.y, glm::length(axes[2]) * steps.z});
    for (size_t x = 0; x < row.size();) {
      const glm::dvec3 point = world_position(volume, first + glm::ivec3(x, 0, 0));
      double distance = HUGE_VAL;
      for (const LassoDistance& to_wall : distances_) distance = std::min(distance, to_wall(point));
      const double alike = kernels::clamped((std::abs(distance) - ramp) / along_x * safe_share, 1.0,
                                            static_cast<double>(row.size() - x));
      const std::span<Stored> run = row.subspan(x, static_cast<size_t>(alike));
      x += run.size();
      if (distance >= (fill_ == LassoFill::background ? 0 : ramp)) continue;
      const double kept = std::max(distance / ramp / 2 + 0.5, 0.0);
      for (Stored& voxel : run) {
        const double value = kernels::to_real(voxel) * volume.slope + volume.intercept;
        double limited = 0;
        if (fill_ == LassoFill::lowest) limited = std::min(value, std::lerp(values.min, values.max, kept));
        if (fill_ == LassoFill::highest) limited = std::max(value, std::lerp(values.max, values.min, kept));
        if (limited != value) voxel = to_stored<Stored>((limited - volume.intercept) / volume.slope);
      }
    }
  }

  std::shared_ptr<const Volume> volume_, whole_;
  std::vector<LassoShape> shapes_;
  LassoFill fill_;
  mutable std::once_flag has_distances_;
  mutable std::vector<LassoDistance> distances_;
};

}  // namespace

std::optional<glm::dvec3> LassoShape::normal() const {
  // The areas of a figure of eight cancel, so the largest triangle from the first point decides.
  glm::dvec3 largest(0);
  double reach = 0;
  for (size_t corner = 1; corner + 1 < outline.size(); ++corner) {
    const glm::dvec3 area = glm::cross(outline[corner] - outline[0], outline[corner + 1] - outline[0]);
    if (glm::length(area) > glm::length(largest)) largest = area;
    reach = std::max(reach, glm::distance(outline[corner], outline[0]));
  }
  constexpr double least_area = 1e-9;
  return glm::length(largest) > least_area * reach * reach ? std::optional(glm::normalize(largest))
                                                           : std::nullopt;
}

std::shared_ptr<const Volume> lassoed_volume(const std::shared_ptr<const Volume>& volume,
                                             const std::vector<LassoShape>& shapes, LassoFill fill) {
  if (shapes.empty()) return volume;
  return volume->derived(
      [&](const Volume& known) {
        const auto* const source = dynamic_cast<const LassoSource*>(known.voxel_source().get());
        return source != nullptr && source->is_made_of(shapes, fill);
      },
      [&] {
        const auto cut = [&](const std::shared_ptr<const Volume>& level) {
          VolumeInfo info = *level;
          info.coarser_resolutions.clear();
          return std::make_shared<Volume>(std::move(info),
                                          std::make_shared<LassoSource>(level, volume, shapes, fill));
        };
        const std::shared_ptr<Volume> result = cut(volume);
        carry_pyramid(*volume, *result, cut);
        return result;
      });
}

}  // namespace isolens
