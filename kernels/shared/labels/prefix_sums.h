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
    uint32_t* const own = counts + group * prefix_group;
    const uint32_t total = scan_by_lanes(
        prefix_group, [&](uint32_t i) { return own[i]; },
        [&](uint32_t i, uint32_t before) { own[i] = before; });
    if (is_first_lane()) totals[group] = total;
  }
};

}  // namespace isolens::kernels
