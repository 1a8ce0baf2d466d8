#include "volume/slice_plane.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/chunks.h"
#include "base/round_range.h"
#include "volume/large/picked_source.h"
#include "volume/large/pyramid.h"
#include "volume/value_survey.h"

namespace isolens {
namespace {

constexpr size_t voxels_per_chunk = size_t{1} << 16;
/// The first window leaves out one value in this many at each end.
constexpr ptrdiff_t values_per_outlier = 200;
/// Its ends are rounded to a step that fits this many times into its width.
constexpr int window_rounding_parts = 100;

/// Takes the greatest of `count` slices from `first` on.
template <class Stored>
void fill(SlicePlane& plane, const kernels::Voxels& voxels, int axis, int first, int count,
          const ValueScale& scale) {
  using Real = kernels::RealFor<Stored>;
  const std::array<size_t, 3> strides{1, static_cast<size_t>(voxels.dims.x),
                                      static_cast<size_t>(voxels.dims.x) * voxels.dims.y};
  const glm::ivec2 axes = axes_across(axis);
  const auto width = static_cast<size_t>(plane.size.x);
  const Real sign = voxels.slope < 0 ? -1 : 1;
  const auto keep_greater = [sign](Real& greatest, Stored stored) {
    const Real value = sign * kernels::to_real(stored);
    greatest = value > greatest || kernels::is_nan(greatest) ? value : greatest;
  };
  // Either way, the inner loop reads along x.
  const auto take_row = [&](std::vector<Real>& greatest, const Stored* start) {
    for (size_t column = 0; column < width && axis == 0; ++column) {
      for (int step = 0; step < count; ++step)
        keep_greater(greatest[column], start[column * strides[1] + step]);
    }
    for (int step = 0; step < count && axis != 0; ++step) {
      for (size_t column = 0; column < width; ++column)
        keep_greater(greatest[column], start[step * strides[axis] + column]);
    }
  };
  const size_t rows_per_chunk = std::max<size_t>(voxels_per_chunk / (width * count), 1);
  for_each_chunk(plane.size.y, rows_per_chunk, [&](size_t first_row, size_t end_row) {
    std::vector<Real> greatest;
    for (size_t row = first_row; row < end_row; ++row) {
      const Stored* start =
          static_cast<const Stored*>(voxels.data) + row * strides[axes.y] + first * strides[axis];
      greatest.assign(width, std::numeric_limits<Real>::quiet_NaN());
      take_row(greatest, start);
      for (size_t column = 0; column < width; ++column) {
        plane.values[row * width + column] =
            static_cast<float>(scale(sign * greatest[column] * voxels.slope + voxels.intercept));
      }
    }
  });
}

SlicePlane greatest_of(const Volume& volume, int frame, int axis, int first, int count,
                       const ValueScale& scale) {
  const glm::ivec2 axes = axes_across(axis);
  SlicePlane plane{{volume.dims[axes.x], volume.dims[axes.y]}};
  plane.values.resize(static_cast<size_t>(plane.size.x) * plane.size.y);
  const FrameVoxels held = volume.load_frame(frame);
  kernels::with_stored_type(volume.type, [&]<class Stored>(Stored) {
    fill<Stored>(plane, held.voxels(), axis, first, count, scale);
  });
  return plane;
}

}  // namespace

SlicePlane slice_plane(const Volume& volume, int frame, int axis, int index, const ValueScale& scale) {
  index = std::clamp(index, 0, volume.dims[axis] - 1);
  if (!volume.is_large() || volume.loaded_frame(frame))
    return greatest_of(volume, frame, axis, index, 1, scale);
  IndexBox plane{.dims = volume.dims};
  plane.first[axis] = index;
  plane.dims[axis] = 1;
  return greatest_of(*loaded_box(volume, frame, plane, {}), 0, axis, 0, 1, scale);
}

SlicePlane projected_plane(const Volume& volume, int frame, int axis, const ValueScale& scale) {
  return greatest_of(volume, frame, axis, 0, volume.dims[axis], scale);
}

glm::dvec2 first_window(const Volume& volume, int frame) {
  if (volume.is_large()) return first_window(volume.for_guesses(), frame);
  const Statistics all = volume.statistics(volume.frame_at(0, volume.frame_id(frame).channel));
  if (all.finite_count > 0) {
    const FrameVoxels held = volume.load_frame(frame);
    SortedValues values = take_survey(held.voxels(), all).values;
    remove_padding(values);
    // A background of the lowest value may fill most of the volume, and so has no say in what is extreme.
    const auto above_lowest = std::ranges::upper_bound(values, values.front());
    const auto left_out = (values.end() - above_lowest) / values_per_outlier;
    const double low = values[left_out];
    const double high = *(values.end() - 1 - left_out);
    if (low < high) return rounded_outward({low, high}, window_rounding_parts, 1);
  }
  return {all.min, all.min < all.max ? all.max : all.min + std::max(std::abs(all.min), 1.0)};
}

}  // namespace isolens
