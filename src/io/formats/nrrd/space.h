// Works out which axes of an NRRD array lie in space, and where.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "io/formats/nrrd/header.h"
#include "volume/volume.h"

namespace isolens {

/// Sets the volume's geometry, and returns the axes that are x, y and z.
std::array<size_t, 3> place_nrrd(const NrrdHeader& header, const std::vector<uint64_t>& sizes,
                                 Volume& volume);

}  // namespace isolens
