#include "kernels/shared/cubes/extraction.h"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace isolens::kernels {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The least double for which `holds` is true, given that it then stays true up to infinity.
template <class Predicate>
double first_where(Predicate holds) {
  // This numbers the doubles in their order, so that a binary search can halve them.
  const auto numbered = [](int64_t number) {
    return number < 0 ? -std::bit_cast<double>(-number) : std::bit_cast<double>(number);
  };
  auto last = std::bit_cast<int64_t>(infinity);
  int64_t first = -last;
  while (first < last) {
    const int64_t middle = (first >> 1) + (last >> 1) + (first & last & 1);
    if (holds(numbered(middle))) {
      last = middle;
    } else {
      first = middle + 1;
    }
  }
  return numbered(first);
}

/// Searching, rather than dividing by the slope, gives the very same verdict as scaling each voxel would.
std::pair<double, double> high_interval(const Voxels& voxels, const SurfaceOptions& options) {
  const auto value = [&](double rising) { return rising * std::abs(voxels.slope) + voxels.intercept; };
  const double first = first_where([&](double rising) { return value(rising) >= options.level; });
  double last = infinity;
  if (options.inside == Inside::label) {
    last =
        std::nextafter(first_where([&](double rising) { return value(rising) > options.level; }), -infinity);
  }
  return voxels.slope > 0 ? std::pair(first, last) : std::pair(-last, -first);
}

/// The least value of T that is not below `bound`, or infinity.
template <class T>
double least_from(double bound) {
  constexpr auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
  if (bound > static_cast<double>(std::numeric_limits<T>::max())) return infinity;
  if constexpr (std::is_integral_v<T>) {
    return std::ceil(std::max(bound, lowest));
  } else {
    if (bound == -infinity) return bound;
    const auto nearest = static_cast<T>(std::max(bound, lowest));
    return nearest >= bound ? nearest : std::nextafter(nearest, std::numeric_limits<T>::infinity());
  }
}

/// The widest interval of values of T inside [first, last].
template <class T>
std::pair<double, double> narrow_to(double first, double last) {
  first = least_from<T>(first);
  if constexpr (std::is_integral_v<T>) {
    last = std::floor(std::min(last, static_cast<double>(std::numeric_limits<T>::max())));
  } else {
    last = -least_from<T>(-last);
  }
  return first <= last ? std::pair(first, last) : std::pair(1.0, 0.0);
}

double largest_magnitude(const Matrix3<double>& matrix) {
  double magnitude = 0;
  for (const Double3& row : {matrix.x, matrix.y, matrix.z}) {
    magnitude = std::max({magnitude, std::abs(row.x), std::abs(row.y), std::abs(row.z)});
  }
  return magnitude;
}

Matrix3<double> scaled(const Matrix3<double>& matrix, double factor) {
  return {matrix.x * factor, matrix.y * factor, matrix.z * factor};
}

void orient(const Matrix3<double>& index_to_world, Extraction& extraction) {
  const Matrix3<double> axes = scaled(index_to_world, 1 / largest_magnitude(index_to_world));
  const Matrix3<double> cofactors{cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
  const double determinant = dot(axes.x, cofactors.x);
  if (!is_finite(determinant) || determinant == 0) throw std::invalid_argument("the axes are not invertible");
  const bool is_mirrored = determinant < 0;
  const Matrix3<double> outward = scaled(cofactors, (is_mirrored ? 1 : -1) / largest_magnitude(cofactors));
  extraction.gradient_to_normal = {convert<float>(outward.x), convert<float>(outward.y),
                                   convert<float>(outward.z)};
  extraction.reverse_winding = is_mirrored == extraction.encloses_high;
}

}  // namespace

Extraction plan_extraction(const Voxels& voxels, const SurfaceOptions& options) {
  if (!is_finite(options.level)) throw std::invalid_argument("the level is not finite");
  Extraction extraction{.grid = BrickGrid::of(voxels.dims), .voxels = voxels.data, .type = voxels.type};

  const std::pair<double, double> high = high_interval(voxels, options);
  std::tie(extraction.first_high, extraction.last_high) = with_stored_type(voxels.type, [&](auto stored) {
    return narrow_to<ComparableFor<decltype(stored)>>(high.first, high.second);
  });
  constexpr double float_max = std::numeric_limits<float>::max();
  extraction.level = (options.level - voxels.intercept) / voxels.slope;
  const double level_in_floats = std::clamp(extraction.level, -float_max, float_max);
  extraction.level_head = static_cast<float>(level_in_floats);
  extraction.level_tail = static_cast<float>(level_in_floats - extraction.level_head);
  extraction.is_label = options.inside == Inside::label;
  extraction.encloses_high = options.inside != Inside::below;
  extraction.inward_sign = extraction.encloses_high == (voxels.slope > 0) ? 1.0F : -1.0F;

  const auto& [first, last] = options.crop;
  const Int3 dims = voxels.dims;
  extraction.box = {
      {std::clamp(first.x, 0, dims.x), std::clamp(first.y, 0, dims.y), std::clamp(first.z, 0, dims.z)},
      {std::clamp(last.x, -1, dims.x - 1), std::clamp(last.y, -1, dims.y - 1),
       std::clamp(last.z, -1, dims.z - 1)}};
  extraction.first_slice = options.first_slice;
  extraction.clip = options.clip.value_or(LinearForm{});
  extraction.has_clip = options.clip.has_value();
  extraction.cap = options.cap;
  extraction.drop_nan = options.drop_nan;
  extraction.nan_is_high = options.nan_is_outside && !extraction.encloses_high && !options.drop_nan;
  extraction.stretch = options.stretch;
  const bool is_flat = smallest(extraction.box.last - extraction.box.first) < 1;
  extraction.has_stray_edges = options.drop_nan || (!options.cap && (extraction.has_clip || is_flat));

  orient(options.axes, extraction);
  return extraction;
}

}  // namespace isolens::kernels
