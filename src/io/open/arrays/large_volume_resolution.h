// Lets `--resolution` choose among the resolutions that a file stores.
#pragma once

#include <vector>

#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

/// Returns the size of each of the volume's resolutions, the finest first.
std::vector<glm::ivec3> sizes_of_levels(const VolumeInfo& volume);

/// Puts the resolution that the request names in the place of the finest. Throws UsageError if there is none
/// such.
void choose_resolution(Volume& volume, ReadRequest& request);

/// Offers the resolutions that fit in memory as alternatives, and "auto" if the volume is large.
void offer_resolutions(const Volume& volume, ReadRequest& request);

}  // namespace isolens
