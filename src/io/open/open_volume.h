#pragma once

#include <memory>
#include <string>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

/// Loads a file or a folder, or makes a built-in sample, with its statistics and suggested surfaces.
/// Throws InputError (which may be ReadFlagsNeeded), UsageError for an option that is malformed or does not
/// suit the input, or Cancelled.
std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options = {});

}  // namespace isolens
