// Builds balls, sticks and tubes as surfaces of revolution, ring by ring.
#pragma once

#include <span>
#include <vector>

#include "kernels/shared/maths/elementary.h"
#include "mesh/mesh.h"

namespace isolens {

class RoundShapes {
 public:
  /// Shapes are given in the world, and the mesh holds them in the coordinates that `index_to_world` takes.
  RoundShapes(const glm::dmat4& index_to_world, int sides);

  void add_ball(const glm::dvec3& centre, double radius);
  /// Its ends are open.
  void add_stick(const glm::dvec3& from, const glm::dvec3& to, double radius);
  /// No two neighbouring points may be the same.
  void add_tube(std::span<const glm::dvec3> points, double radius);

  size_t face_count() const { return mesh_.faces.size(); }
  Mesh take() { return std::move(mesh_); }

 private:
  /// `u` is at right angles to the axis. `outward` and `along` are the parts of the normal.
  void add_ring(const glm::dvec3& centre, const glm::dvec3& axis, const glm::dvec3& u, double radius,
                double outward, double along, bool joins_previous);
  void add_octahedron(const glm::dvec3& centre, double radius);
  void add_vertex(const glm::dvec3& centre, const glm::dvec3& normal, double radius);

  glm::dmat4 to_index_;
  std::vector<glm::dvec2> turns_;
  std::vector<glm::dvec2> latitudes_;
  Mesh mesh_;
};

}  // namespace isolens
