#pragma once

#include <string>

#include "volume/volume.h"

namespace isolens {

/// The volume's unit of length as people write it. With no geometry that is "voxels"; empty when unknown.
inline std::string unit_symbol(const Volume& volume) {
  if (volume.units == "um") return "µm";
  if (volume.units == "angstrom") return "Å";
  return volume.units.empty() && volume.index_to_world == glm::dmat4(1) ? "voxels" : volume.units;
}

}  // namespace isolens
