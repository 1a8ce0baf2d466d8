#include "volume/grid_stretch.h"

#include <algorithm>
#include <cmath>

namespace isolens {

std::array<double, 2> GridStretch::step_range(int axis) const {
  std::array<double, 2> range{HUGE_VAL, 0};
  for (size_t voxel = 1; voxel < places[axis].size(); ++voxel) {
    const double step = double{places[axis][voxel]} - places[axis][voxel - 1];
    range = {std::min(range[0], step), std::max(range[1], step)};
  }
  return range;
}

}  // namespace isolens
