// Samples are volumes that are computed, so that there is something to look at with no file at hand.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/progress.h"
#include "volume/volume.h"

namespace isolens {

struct SampleInfo {
  /// This is what `open_volume` takes. A size may follow it, as in "sphere:128".
  std::string_view name;
  std::string_view title;
  std::string_view description;
};

std::span<const SampleInfo> built_in_samples();

inline constexpr std::string_view default_sample = "orbital";

/// Returns nothing when `input` does not start with a sample's name. Throws BadData for a malformed size.
std::optional<Volume> make_sample(std::string_view input, Progress& progress);

}  // namespace isolens
