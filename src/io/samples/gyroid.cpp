#include <vector>

#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens {

Volume make_gyroid(int size, int periods, Progress& progress) {
  Volume volume = blank_volume(glm::ivec3(size), ScalarType::f32);
  std::vector<double> sines;
  std::vector<double> cosines;
  for (int i = 0; i < size; ++i) {
    const auto [sine, cosine] = kernels::sincos_turns(static_cast<double>(periods * i % size) / size);
    sines.push_back(sine);
    cosines.push_back(cosine);
  }
  fill_rows(volume, progress, [&](int j, int k, std::byte* bytes) {
    auto* const row = reinterpret_cast<float*>(bytes);
    for (int i = 0; i < size; ++i) {
      row[i] = static_cast<float>(sines[i] * cosines[j] + sines[j] * cosines[k] + sines[k] * cosines[i]);
    }
  });
  volume.preset_surfaces = {{.level = 0.1}};
  return volume;
}

}  // namespace isolens
