#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>

#include "mesh/mesh.h"

namespace isolens {

/// In world units.
struct MeshMeasures {
  /// Edges that belong to exactly one face.
  uint64_t boundary_edges = 0;
  double area = 0;
  /// Signed; only of a closed surface, which an empty one is.
  std::optional<double> volume;
  /// The least and the greatest corner; nothing when there is no vertex.
  std::optional<std::array<glm::dvec3, 2>> bounds;
};

/// What the back end measures without a copy of the mesh. In world units.
struct SurfaceSummary {
  uint64_t pieces = 0;
  /// Without the caps.
  double area = 0;
  /// As in MeshMeasures.
  std::optional<double> volume;

  bool operator==(const SurfaceSummary&) const = default;
};

/// The result is the same at any thread count.
MeshMeasures measure(const Mesh& mesh);

}  // namespace isolens
