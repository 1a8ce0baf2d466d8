#include <fmt/format.h>

#include <cmath>
#include <vector>

#include "base/bad_data.h"
#include "base/scramble.h"
#include "io/samples/generators.h"
#include "io/samples/grid.h"

namespace isolens {

Volume make_cells(int size, int count, Progress& progress) {
  // In steps of the grid. A ball touches most of its six neighbours, and reaches no further.
  constexpr double radius = 0.56;
  constexpr double jitter = 0.15;
  // With fewer voxels to a step, some balls would hold none.
  constexpr double least_step = 2;
  int side = 1;
  while (side * side * side < count) ++side;
  // The outer balls keep clear of the border.
  const double step = (size - 1) / (side + 2 * (radius + jitter) - 1);
  if (step < least_step) throw BadData(fmt::format("{} voxels a side are too few for {} cells", size, count));
  std::vector<glm::dvec3> centres(count);
  for (int cell = 0; cell < count; ++cell) {
    const glm::ivec3 place(cell % side, cell / side % side, cell / side / side);
    for (int axis = 0; axis < 3; ++axis) {
      const double chance = static_cast<double>(scramble(3 * cell + axis) >> 11) * 0x1p-53;
      centres[cell][axis] = (place[axis] + radius + 2 * jitter * chance) * step;
    }
  }

  Volume volume = blank_volume(glm::ivec3(size), ScalarType::u16);
  fill_rows(volume, progress, [&](int j, int k, std::byte* bytes) {
    auto* const row = reinterpret_cast<uint16_t*>(bytes);
    std::fill_n(row, size, 0);
    // Where balls overlap, a voxel goes to the nearest.
    std::vector<double> nearest(size, radius * step * radius * step);
    const glm::ivec2 upper(j / step, k / step);
    for (int near = 0; near < 4 * side; ++near) {
      const glm::ivec3 place(near / 4, upper.x - near % 2, upper.y - near / 2 % 2);
      const int cell = (place.z * side + place.y) * side + place.x;
      if (place.y < 0 || place.y >= side || place.z < 0 || cell >= count) continue;
      const glm::dvec3 centre = centres[cell];
      const double across = (j - centre.y) * (j - centre.y) + (k - centre.z) * (k - centre.z);
      const int end = std::min(static_cast<int>(centre.x + radius * step) + 1, size);
      for (int i = std::max(static_cast<int>(centre.x - radius * step), 0); i < end; ++i) {
        const double squared = (i - centre.x) * (i - centre.x) + across;
        if (squared >= nearest[i]) continue;
        nearest[i] = squared;
        row[i] = static_cast<uint16_t>(cell + 1);
      }
    }
  });
  volume.quantity = Quantity::labels;
  return volume;
}

}  // namespace isolens
