// Decides whether a reader loads an array, leaves it in its file, or only describes it. Failures throw
// BadData. After `open_array` or `describe_only`, a volume may not own its voxels, or may have none.
#pragma once

#include "io/decode/stored_array.h"
#include "io/open/read_request.h"
#include "io/streams/source.h"

namespace isolens {

/// Sets the volume's dims, frames, type and source from an array that is the rest of `source`.
void open_array(const StoredArray& array, Source& source, ReadRequest& request, Volume& volume);

/// Whether the array should be read on demand, if it is not compressed.
bool should_stay_in_file(const StoredArray& array, const ReadRequest& request);

/// If the request wants no voxels and the type is known without them, this sets the volume's dims, frames and
/// type, and returns true. The reader then need not decode the array.
bool describe_only(const StoredArray& array, const ReadRequest& request, Volume& volume);

}  // namespace isolens
