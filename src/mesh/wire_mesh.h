// The wire mesh of crystallography: the lines along which a surface crosses the planes of its grid.
#pragma once

#include <optional>

#include "mesh/mesh.h"
#include "volume/volume.h"

namespace isolens {

struct WireOptions {
  int frame = 0;
  double level = 0;
  /// The lines go around the voxels that equal the level.
  bool is_label = false;
  kernels::CropBox crop;
  /// The plane is in the world, and what lies on its negative side is cut away.
  std::optional<glm::dvec4> clip;
  /// A periodic grid continues to the far faces of its cell.
  bool wraps = false;
  /// The radius of a wire is in world units.
  double radius = 0;
};

/// Throws UsageError if there would be more wires than could be told apart in any picture.
Mesh wire_mesh(const Volume& volume, const WireOptions& options);

}  // namespace isolens
