// A TIFF or a PNG may state its resolution, but has no word on the distance between slices.
#pragma once

#include <glm/vec2.hpp>

#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

struct PixelDensity {
  /// This counts the pixels in one unit along x and y. It is zero where the file does not say.
  glm::dvec2 pixels{0};
  /// This is the length of that unit. It is zero if only the shape of the pixels is known.
  double millimetres = 0;
};

/// Two sides of a voxel make no geometry, so this tells the user the flags that complete it. It says nothing
/// of a volume that has a spacing, or of the densities that programs write when they know none.
void warn_of_density(const PixelDensity& density, const ReadRequest& request, Volume& volume);

}  // namespace isolens
