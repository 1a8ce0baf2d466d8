// The resolution that a TIFF or a PNG states, with no word on the distance between slices.
#pragma once

#include <glm/vec2.hpp>

#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

struct PixelDensity {
  /// For each unit, along x and y; zero where it is not given.
  glm::dvec2 pixels{0};
  /// Of that unit; zero if it is no length, so that only the pixels' shape is known.
  double millimetres = 0;
};

/// Two sides of a voxel make no geometry, so this tells the user the flags that complete it. It says nothing
/// of a volume that has a spacing, or of the densities that programs write when they know none.
void warn_of_density(const PixelDensity& density, const ReadRequest& request, Volume& volume);

}  // namespace isolens
