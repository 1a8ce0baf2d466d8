// Decides whether a volume is too large to load, and sets it up to be read in parts.
#pragma once

#include "io/open/read_request.h"
#include "io/sources/region_array.h"
#include "volume/volume.h"

namespace isolens {

/// Says how far a format's files are made for being read in parts.
enum class Chunking : uint8_t { none, pyramid, store };

/// Tells whether frames of this size must stay in their files, and be read a box at a time. A command loads
/// any file that fits in memory, unless it is a store or the user gives a resolution.
bool is_large_frame(uint64_t bytes, Chunking chunking, const ReadRequest& request);

/// Attaches the levels if the array's frames are large, or if the request may name one of them, and returns
/// whether it has. Otherwise it only notes their sizes.
bool keep_levels_in_file(const StoredArray& array, std::vector<ArrayLevel> levels, const ReadRequest& request,
                         Volume& volume);

/// Gives a large volume its pyramid, and says whether it follows the view. Call it once the volume is in
/// place.
void settle_size(Volume& volume, ReadRequest& request, const Progress& progress);

}  // namespace isolens
