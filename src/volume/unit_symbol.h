#pragma once

#include <string>

#include "volume/volume.h"

namespace isolens {

/// Returns the unit of length as people write it. It is "voxels" with no geometry, and empty when unknown.
inline std::string unit_symbol(const Volume& volume) {
  if (volume.units == "um") return "µm";
  if (volume.units == "angstrom") return "Å";
  return volume.units.empty() && volume.index_to_world == glm::dmat4(1) ? "voxels" : volume.units;
}

}  // namespace isolens
