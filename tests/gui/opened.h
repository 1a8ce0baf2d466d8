#pragma once

#include "io/open/open_volume.h"

namespace isolens::gui {

inline std::shared_ptr<const Volume> opened(const std::string& input, const ReadOptions& options = {}) {
  Progress progress;
  return open_volume(input, progress, options);
}

/// Returns a sample as a caller's array would be: in memory, with no file behind it.
inline std::shared_ptr<const Volume> in_memory(const std::string& sample) {
  const auto volume = std::const_pointer_cast<Volume>(opened(sample));
  volume->source.clear();
  return volume;
}

}  // namespace isolens::gui
