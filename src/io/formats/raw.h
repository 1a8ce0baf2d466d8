// Voxels with no header, described by flags or by a name such as foot_256x256x256_uint8.raw.
#pragma once

#include "io/open/read_request.h"
#include "io/streams/source.h"
#include "volume/volume.h"

namespace isolens {

/// Whether the flags, or a name that accounts for every byte, make the file raw whatever it seems to start
/// with.
bool must_be_raw(const Source& source, const ReadRequest& request);

/// Throws ReadFlagsNeeded when the size or the type is unknown, or does not suit the file.
Volume read_raw(Source& source, ReadRequest& request);

}  // namespace isolens
