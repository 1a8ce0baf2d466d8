#include "mesh/round_shapes.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace isolens {
namespace {

glm::dvec3 across(const glm::dvec3& axis) {
  return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
}

glm::dvec2 cosine_and_sine(double degrees) {
  const auto turn = kernels::sincos_degrees(degrees);
  return {turn.cosine, turn.sine};
}

}  // namespace

RoundShapes::RoundShapes(const glm::dmat4& index_to_world, int sides)
    : to_index_(glm::inverse(index_to_world)), mesh_{.index_to_world = index_to_world} {
  for (int side = 0; side < sides; ++side) turns_.push_back(cosine_and_sine(360.0 * side / sides));
  const int steps = sides / 2;
  for (int step = 0; step <= steps; ++step) latitudes_.push_back(cosine_and_sine(180.0 * step / steps - 90));
}

void RoundShapes::add_ball(const glm::dvec3& centre, double radius) {
  if (turns_.size() <= 4) return add_octahedron(centre, radius);
  const glm::dvec3 axis(0, 0, 1);
  const glm::dvec3 u = across(axis);
  for (size_t step = 0; step < latitudes_.size(); ++step)
    add_ring(centre, axis, u, radius, latitudes_[step].x, latitudes_[step].y, step > 0);
}

void RoundShapes::add_stick(const glm::dvec3& from, const glm::dvec3& to, double radius) {
  const glm::dvec3 axis = glm::normalize(to - from);
  if (!std::isfinite(axis.x)) return;
  const glm::dvec3 u = across(axis);
  add_ring(from, axis, u, radius, 1, 0, false);
  add_ring(to, axis, u, radius, 1, 0, true);
}

void RoundShapes::add_tube(std::span<const glm::dvec3> points, double radius) {
  constexpr double least_length = 1e-6;
  glm::dvec3 u(0);
  for (size_t point = 0; point < points.size() && points.size() > 1; ++point) {
    const glm::dvec3 span =
        points[std::min(point + 1, points.size() - 1)] - points[point == 0 ? 0 : point - 1];
    const glm::dvec3 axis = glm::length(span) > 0 ? glm::normalize(span) : glm::dvec3(0, 0, 1);
    // Each ring starts as near as can be to where the last one did, so that the tube does not twist.
    u -= axis * glm::dot(u, axis);
    u = glm::length(u) > least_length ? glm::normalize(u) : across(axis);
    add_ring(points[point], axis, u, radius, 1, 0, point > 0);
  }
  add_ball(points.front(), radius);
  add_ball(points.back(), radius);
}

void RoundShapes::add_vertex(const glm::dvec3& centre, const glm::dvec3& normal, double radius) {
  const glm::vec3 position = to_index_ * glm::dvec4(centre + normal * radius, 1);
  mesh_.positions.push_back({position.x, position.y, position.z});
  mesh_.normals.push_back(kernels::convert<float>(kernels::Double3{normal.x, normal.y, normal.z}));
}

void RoundShapes::add_octahedron(const glm::dvec3& centre, double radius) {
  // At this size it covers about as much of the picture as the ball would.
  constexpr double enlargement = 1.3;
  const auto first = static_cast<uint32_t>(mesh_.positions.size());
  for (int corner = 0; corner < 6; ++corner) {
    glm::dvec3 normal(0);
    normal[corner / 2] = corner % 2 == 0 ? 1 : -1;
    add_vertex(centre, normal, enlargement * radius);
  }
  for (uint32_t octant = 0; octant < 8; ++octant) {
    const kernels::Face face{first + (octant & 1), first + 2 + (octant >> 1 & 1), first + 4 + (octant >> 2)};
    const bool is_mirrored = ((octant ^ octant >> 1 ^ octant >> 2) & 1) != 0;
    mesh_.faces.push_back(is_mirrored ? kernels::Face{face.x, face.z, face.y} : face);
  }
}

void RoundShapes::add_ring(const glm::dvec3& centre, const glm::dvec3& axis, const glm::dvec3& u,
                           double radius, double outward, double along, bool joins_previous) {
  const glm::dvec3 v = glm::cross(axis, u);
  const auto first = static_cast<uint32_t>(mesh_.positions.size());
  const auto sides = static_cast<uint32_t>(turns_.size());
  for (uint32_t side = 0; side < sides; ++side) {
    add_vertex(centre, (u * turns_[side].x + v * turns_[side].y) * outward + axis * along, radius);
    if (!joins_previous) continue;
    const uint32_t own = first + side;
    const uint32_t next = first + (side + 1) % sides;
    mesh_.faces.push_back({own - sides, next - sides, next});
    mesh_.faces.push_back({own - sides, next, own});
  }
}

}  // namespace isolens
