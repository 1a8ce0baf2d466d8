#include "io/formats/map_axes.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "io/decode/message.h"
#include "kernels/shared/maths/elementary.h"

namespace isolens {

glm::dmat4 cell_directions(glm::dvec3 angles, std::vector<std::string>& warnings) {
  if (angles == glm::dvec3(0)) {
    warnings.emplace_back("its cell has no angles, so they are taken as 90 degrees");
    angles = glm::dvec3(90);
  }
  const auto reject = [&] {
    refuse("its cell angles, {:.6g}, {:.6g} and {:.6g}, make no cell", angles.x, angles.y, angles.z);
  };
  if (!glm::all(glm::greaterThan(angles, glm::dvec3(0))) || !glm::all(glm::lessThan(angles, glm::dvec3(180))))
    reject();
  const double cos_alpha = kernels::sincos_degrees(angles.x).cosine;
  const double cos_beta = kernels::sincos_degrees(angles.y).cosine;
  const auto gamma = kernels::sincos_degrees(angles.z);
  const double y = (cos_alpha - cos_beta * gamma.cosine) / gamma.sine;
  const double z_squared = 1 - cos_beta * cos_beta - y * y;
  if (z_squared <= 0) reject();
  glm::dmat4 directions(1);
  directions[1] = {gamma.cosine, gamma.sine, 0, 0};
  directions[2] = {cos_beta, y, std::sqrt(z_squared), 0};
  return directions;
}

std::optional<glm::dmat4> rotation_about(const glm::dvec3& axis, double degrees) {
  glm::dmat4 rotation(1);
  if (degrees == 0) return rotation;
  if (!std::isfinite(degrees) || !std::isnormal(glm::length(axis))) return std::nullopt;
  // This is Rodrigues' formula, with sines that are the same on every machine.
  const glm::dvec3 unit = glm::normalize(axis);
  const auto turn = kernels::sincos_degrees(std::fmod(degrees, 360));
  for (int column = 0; column < 3; ++column) {
    const glm::dvec3 before(rotation[column]);
    rotation[column] = {before * turn.cosine + glm::cross(unit, before) * turn.sine +
                            unit * (unit[column] * (1 - turn.cosine)),
                        0};
  }
  return rotation;
}

}  // namespace isolens
