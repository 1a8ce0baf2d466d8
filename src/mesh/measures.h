#pragma once

#include <array>
#include <cstdint>
#include <glm/vec3.hpp>
#include <optional>

#include "mesh/mesh.h"

namespace isolens {

/// All measures are in world units.
struct MeshMeasures {
  /// These edges belong to exactly one face.
  uint64_t boundary_edges = 0;
  double area = 0;
  /// Only a closed surface has a volume, which is signed. An empty surface counts as closed.
  std::optional<double> volume;
  /// These are the least and the greatest corner. A mesh with no vertex has none.
  std::optional<std::array<glm::dvec3, 2>> bounds;
};

/// The back end measures these without a copy of the mesh. They are in world units.
struct SurfaceSummary {
  uint64_t pieces = 0;
  /// The area leaves out the caps.
  double area = 0;
  /// Only a closed surface has a volume, which is signed.
  std::optional<double> volume;

  /// They are those of a label in the smooth style.
  bool is_smooth_label = false;

  bool operator==(const SurfaceSummary&) const = default;
};

/// The result is the same at any thread count.
MeshMeasures measure(const Mesh& mesh);

}  // namespace isolens
