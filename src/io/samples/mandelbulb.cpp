// The power-8 Mandelbulb iterates z -> z^8 + c, where a power multiplies both of z's spherical angles.
#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "io/samples/generators.h"
#include "io/samples/grid.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

constexpr int max_steps = 5;
constexpr double escape_radius = 4;

glm::dvec2 complex_eighth_power(glm::dvec2 z) {
  for (int i = 0; i < 3; ++i) z = {z.x * z.x - z.y * z.y, 2 * z.x * z.y};
  return z;
}

glm::dvec3 eighth_power(const glm::dvec3& z) {
  const double from_axis = glm::length(glm::dvec2(z));
  const glm::dvec2 polar = complex_eighth_power({z.z, from_axis});
  const glm::dvec2 around = from_axis > 0 ? complex_eighth_power(glm::dvec2(z) / from_axis) : glm::dvec2(0);
  return {around * polar.y, polar.x};
}

/// Returns how many steps `c` takes to escape, made continuous by how far its last step overshoots.
double escape_time(const glm::dvec3& c) {
  glm::dvec3 z = c;
  for (int step = 0; step <= max_steps + 1; ++step) {
    const double radius_squared = glm::dot(z, z);
    if (radius_squared > escape_radius * escape_radius) {
      constexpr double ln2 = kernels::ln2_head + kernels::ln2_tail;
      const double overshoot = kernels::logarithm(kernels::logarithm(radius_squared) / (4 * ln2)) / (3 * ln2);
      return std::min<double>(step - overshoot, max_steps);
    }
    z = eighth_power(z) + c;
  }
  return max_steps;
}

}  // namespace

Volume make_mandelbulb(int size, Progress& progress) {
  constexpr double half_side = 1.17;
  Volume volume = blank_volume(glm::ivec3(size), ScalarType::f32);
  centre_volume(volume, 2 * half_side / (size - 1));
  // Swapping x and y makes its mirror plane the one that `fill_field` can use.
  fill_field<float>(volume, progress, Symmetry::even_in_x,
                    [](const glm::dvec3& point) { return escape_time({point.y, point.x, point.z}); });
  volume.preset_surfaces = {{.level = 2.5, .colour = Colour{0xe8, 0xb8, 0x58}}};
  volume.suggested_zoom = 1.55;
  return volume;
}

}  // namespace isolens
