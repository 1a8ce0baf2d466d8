#pragma once

#include <memory>
#include <string>

#include "core/progress.h"
#include "core/volume.h"

namespace isolens {

/// Loads a file or makes a built-in sample, with its statistics and suggested surfaces.
/// Throws InputError, or Cancelled.
std::shared_ptr<const Volume> open_volume(const std::string& input, Progress& progress,
                                          const ReadOptions& options = {});

}  // namespace isolens
