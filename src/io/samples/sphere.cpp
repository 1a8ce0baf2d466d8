#include <cmath>

#include "io/samples/generators.h"
#include "io/samples/grid.h"

namespace isolens {

Volume make_sphere(int size, Progress& progress) {
  Volume volume = blank_volume(glm::ivec3(size), ScalarType::f32);
  const double centre = (size - 1) / 2.0;
  const double radius = 0.4 * size;
  fill_rows(volume, progress, [=](int j, int k, std::byte* bytes) {
    auto* const row = reinterpret_cast<float*>(bytes);
    const double across = (j - centre) * (j - centre) + (k - centre) * (k - centre);
    for (int i = 0; i < size; ++i)
      row[i] = static_cast<float>(radius - std::sqrt((i - centre) * (i - centre) + across));
  });
  volume.preset_surfaces = {{.level = 0}};
  return volume;
}

}  // namespace isolens
