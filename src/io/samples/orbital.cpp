#include <cmath>
#include <glm/geometric.hpp>

#include "core/first_level.h"
#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/elementary.h"

namespace isolens {

Volume make_orbital(int size, Progress& progress) {
  Volume volume = blank_volume(glm::ivec3(size), ScalarType::f32);
  centre_volume(volume, 2 * 70.0 / (size - 1));
  fill_field<float>(volume, progress, Symmetry::even_in_x, [](const glm::dvec3& p) {
    const double r = glm::length(p);
    return (p.x * p.x - p.y * p.y) * p.z * kernels::exponential(-r / 6);
  });
  volume.suggested_surfaces = {{1, Inside::above, positive_colour}, {-1, Inside::below, negative_colour}};
  return volume;
}

}  // namespace isolens
