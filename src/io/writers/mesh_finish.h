// Smooths and decimates a mesh on its way to a file.
#pragma once

#include <optional>
#include <string>

#include "base/progress.h"
#include "mesh/mesh.h"
#include "scene/scene.h"

namespace isolens {

struct MeshFinish {
  static constexpr int most_passes = 200;
  static constexpr double least_share = 0.001;

  int smoothing_passes = 0;
  /// Decimation keeps this share of the triangles.
  double kept_share = 1;

  bool operator==(const MeshFinish&) const = default;
};

/// Smooths, and then decimates. Caps stay flat, and a closed mesh stays closed. The mesh loses its edge ids
/// unless nothing is to be done. One that has none is smooth already. Returns a warning if far more triangles
/// are left than were asked for. Throws Cancelled.
std::optional<std::string> finish_mesh(Mesh& mesh, const Scene& scene, const Surface& surface,
                                       const MeshFinish& finish, const Progress& progress);

}  // namespace isolens
