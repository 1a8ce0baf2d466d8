#include "volume/large/halving.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "volume/large/pyramid.h"

namespace isolens {
namespace {

template <class Stored>
using Eight = std::array<Stored, 8>;

/// NaN is left out, unless there is nothing else.
template <class Stored>
Stored mean_of(const Eight<Stored>& values) {
  if constexpr (std::is_integral_v<Stored>) {
    int64_t sum = 0;
    for (const Stored value : values) sum += value;
    return static_cast<Stored>((sum + 4) >> 3);
  } else {
    double sum = 0;
    int count = 0;
    for (const Stored value : values) {
      const double real = kernels::to_real(value);
      sum += std::isnan(real) ? 0 : real / 8;
      count += std::isnan(real) ? 0 : 1;
    }
    const double mean = count > 0 ? sum * (8.0 / count) : NAN;
    if constexpr (std::is_same_v<Stored, kernels::Half>) {
      return kernels::to_half(static_cast<float>(mean));
    } else {
      return static_cast<Stored>(mean);
    }
  }
}

template <class Stored>
Stored mode_of(const Eight<Stored>& values) {
  // Each voxel counts twice, and a label gets one vote more so that it wins a tie with the background.
  const auto votes = [&](Stored one) {
    const auto same = std::ranges::count(values, kernels::to_comparable(one),
                                         [](Stored value) { return kernels::to_comparable(value); });
    return 2 * same + (kernels::to_comparable(one) != 0 ? 1 : 0);
  };
  constexpr int votes_of_half = 2 * 4 + 1;
  return votes(values[0]) > votes_of_half ? values[0] : std::ranges::max(values, {}, votes);
}

template <class Stored, class Combine>
void halve_with(const Stored* from, const IndexBox& fine, const glm::ivec3& shift, Stored* to,
                Combine combine) {
  const glm::ivec3 dims = in_level(fine, shift).dims;
  const auto covered = [&](int axis, int voxel, int side) {
    return std::min((voxel << shift[axis]) + side * shift[axis], fine.dims[axis] - 1);
  };
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      const auto row = [&](int along_y, int along_z) {
        return from + fine.offset_of({0, covered(1, y, along_y), covered(2, z, along_z)});
      };
      const std::array rows{row(0, 0), row(1, 0), row(0, 1), row(1, 1)};
      for (int x = 0; x < dims.x; ++x) {
        const int left = covered(0, x, 0);
        const int right = covered(0, x, 1);
        *to++ = combine(Eight<Stored>{rows[0][left], rows[0][right], rows[1][left], rows[1][right],
                                      rows[2][left], rows[2][right], rows[3][left], rows[3][right]});
      }
    }
  }
}

}  // namespace

void halve(const Volume& from, const glm::ivec3& shift, bool holds_labels, std::byte* to) {
  const FrameVoxels held = from.load_frame(0);
  kernels::with_stored_type(from.type, [&]<class Stored>(Stored) {
    const auto* const voxels = static_cast<const Stored*>(held.voxels().data);
    const auto with = [&](auto combine) {
      halve_with(voxels, {.dims = from.dims}, shift, reinterpret_cast<Stored*>(to), combine);
    };
    if (holds_labels) return with([](const Eight<Stored>& values) { return mode_of(values); });
    with([](const Eight<Stored>& values) { return mean_of(values); });
  });
}

}  // namespace isolens
