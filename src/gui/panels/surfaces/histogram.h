// The histogram of a volume's values, over which levels and transfer functions are set.
#pragma once

#include <imgui.h>

#include <algorithm>
#include <cmath>

#include "gui/widgets/theme.h"
#include "volume/levels/level_profile.h"

namespace isolens::gui {

inline constexpr float scale_height = 16;
inline constexpr float marker_radius = 6;

/// Maps a range of levels onto a rectangle of the screen.
struct Axis {
  LevelRange range;
  ImVec2 low, high;

  float start() const { return low.x + px(marker_radius); }
  float travel() const { return high.x - low.x - 2 * px(marker_radius); }
  double position_at(float x) const { return (x - start()) / travel(); }
  float x_of(double level) const {
    return std::round(start() +
                      travel() * static_cast<float>(std::clamp(range.position_of(level), 0.0, 1.0)));
  }
};

void plot_profile(const LevelProfile& profile, const Axis& axis, bool with_areas);
/// Draws ticks and their numbers beneath the axis.
void draw_scale(const Axis& axis, bool whole_numbers);

/// Returns whether the last item is held. In a slow frame the last move and the release arrive together.
bool is_held();

}  // namespace isolens::gui
