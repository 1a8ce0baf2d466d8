#pragma once

#include <algorithm>
#include <array>

#include "app/comparison.h"
#include "base/flag.h"
#include "cli/arguments.h"

namespace isolens::cli {

inline constexpr auto tolerance_flags = std::to_array<Flag>({
    {"tolerance", "STEPS",
     "A pixel differs only if a channel is off by more than this, of 255; 0 by default."},
    {"pixels-tolerance", "N|P%", "How many pixels may differ; 0 by default."},
    {"area-tolerance", "X|P%", "Also require each surface's area to be this close to the baseline's."},
    {"volume-tolerance", "X|P%", "The same for the volume that it encloses."},
    {"pieces-tolerance", "N|P%", "The same for the number of its pieces."},
});

template <size_t Count>
constexpr auto with_tolerance_flags(const std::array<Flag, Count>& flags) {
  std::array<Flag, Count + tolerance_flags.size()> all;
  std::ranges::copy(tolerance_flags, std::ranges::copy(flags, all.begin()).out);
  return all;
}

/// Throws UsageError.
app::Tolerances parse_tolerances(const Arguments& arguments);

}  // namespace isolens::cli
