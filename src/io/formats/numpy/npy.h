// Reads NumPy's .npy, versions 1 to 3. The last axis is x, and any before the last three count the frames.
#pragma once

#include <string_view>

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

bool is_npy(std::string_view head);
Volume read_npy(Source& source, ReadRequest& request);

/// Leaves the source at the first voxel.
StoredArray read_npy_header(Source& source);

}  // namespace isolens
