#pragma once

#include <cstdint>
#include "volume/large/pyramid.h"

namespace isolens {

/// Says which voxels are read when an input is opened. The others are read on demand.
struct Loading {
  /// Frames that together take no more than this are all loaded. That is quick, fits well within the 100 MB
  /// that a series may cost beside its frames, and frees the volume from its files.
  uint64_t most_loaded_bytes = uint64_t{16} << 20;
  /// Only the description is wanted, as for the later files of a series. A reader may then give a volume with
  /// no voxels, or ignore this and read them all.
  bool describes_only = false;
  /// A frame that takes no more than this is never treated as large.
  uint64_t least_large_bytes = uint64_t{64} << 20;
  PyramidSizes pyramid;
  /// The window reads on demand what the command line would still load.
  bool is_for_window = false;
};

}  // namespace isolens
