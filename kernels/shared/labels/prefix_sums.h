// Turns how much each element will write into where it writes.
#pragma once

#include <cstddef>

#include "kernels/shared/maths/lanes.h"

namespace isolens::kernels {

/// The back end sums within groups of this many, and the host sums the groups.
inline constexpr uint32_t prefix_group = 1024;

struct PrefixSums {
  /// These are the counts, until SumGroups makes each the sum of those before it in its group.
  uint32_t* counts = nullptr;
  /// Each group has the sum of the earlier groups.
  const uint32_t* groups = nullptr;

  ISOLENS_SHARED uint32_t before(uint32_t element) const {
    return groups[element / prefix_group] + counts[element];
  }
};

/// An element is a group.
struct SumGroups {
  static constexpr bool uses_lanes = true;

  uint32_t* counts;
  uint32_t* totals;

  ISOLENS_SHARED void operator()(size_t group) const {
    uint32_t total = 0;
    for (uint32_t first = 0; first < prefix_group; first += lane_count) {
      uint32_t* const own = counts + group * prefix_group + first;
      total = append_by_lane(
          ~0U, total, [&](int lane) { return own[lane]; },
          [&](int lane, uint32_t before) {
            const uint32_t count = own[lane];
            own[lane] = before;
            return count;
          });
    }
    if (is_first_lane()) totals[group] = total;
  }
};

}  // namespace isolens::kernels
