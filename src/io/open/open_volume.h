#pragma once

#include <memory>
#include <string>

#include "base/progress.h"
#include "io/open/loading.h"
#include "volume/volume.h"

namespace isolens {

/// Opens a file or a folder, or makes a built-in sample. A large series stays in its files where their format
/// allows it, and only its first frame is read now. Throws InputError (which may be ReadFlagsNeeded),
/// UsageError for an option that is malformed or does not suit the input, or Cancelled.
std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options = {},
                                          uint64_t most_loaded_bytes = Loading().most_loaded_bytes);

}  // namespace isolens
