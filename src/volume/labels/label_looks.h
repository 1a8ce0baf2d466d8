#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "base/image.h"

namespace isolens {

/// Names one label of a label map. Segments that overlap lie in layers, and each layer has its own numbers.
struct LabelKey {
  int layer = 0;
  int64_t id = 0;

  auto operator<=>(const LabelKey&) const = default;
};

/// What a file, a table or the user has said of a label.
struct LabelLook {
  std::string name;
  std::optional<Colour> colour;
  double opacity = 1;

  bool operator==(const LabelLook&) const = default;
};

using LabelLooks = std::map<LabelKey, LabelLook>;

}  // namespace isolens
