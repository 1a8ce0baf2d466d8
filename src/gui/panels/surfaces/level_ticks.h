#pragma once

#include <vector>

#include "volume/levels/level_profile.h"

namespace isolens::gui {

/// Returns round numbers within the range, the most telling first. Labels and counts get only whole ones.
std::vector<double> level_ticks(const LevelRange& range, bool whole_numbers);

}  // namespace isolens::gui
