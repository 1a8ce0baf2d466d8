// Hydrogen's 6g orbital with m = 0 has two shells, each of two lobes and three rings.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/maths/elementary.h"
#include "volume/levels/first_level.h"

namespace isolens {
namespace {

constexpr double angstroms_per_bohr = 0.529177210903;

/// The function is not normalised, and `point` is in bohrs.
double wave_function(const glm::dvec3& point) {
  const double r_squared = glm::dot(point, point);
  const double z_squared = point.z * point.z;
  const double r = std::sqrt(r_squared);
  const double harmonic = 35 * z_squared * z_squared - 30 * z_squared * r_squared + 3 * r_squared * r_squared;
  return harmonic * (30 - r) * kernels::exponential(-r / 6);
}

}  // namespace

Volume make_orbital(int size, Progress& progress) {
  constexpr double height = 152 * angstroms_per_bohr;
  const int width = std::max(size * 5 / 6, 2);
  Volume volume = blank_volume({width, width, size}, ScalarType::f32);
  centre_volume(volume, height / size);
  volume.units = "angstrom";

  const double peak = wave_function({0, 0, 30 - std::sqrt(180.0)});
  fill_field<float>(volume, progress, Symmetry::even_in_x, [=](const glm::dvec3& point) {
    return wave_function(point / angstroms_per_bohr) / peak;
  });
  volume.preset_surfaces = {{0.15, Inside::above, positive_colour}, {-0.15, Inside::below, negative_colour}};
  volume.suggested_zoom = 1.45;
  return volume;
}

}  // namespace isolens
