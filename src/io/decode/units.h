#pragma once

#include <optional>
#include <string_view>

namespace isolens {

struct LengthUnit {
  /// This is what Volume::units calls it.
  std::string_view symbol;
  double millimetres;
};

/// Knows the usual spellings, such as "microns" for "um".
std::optional<LengthUnit> find_length_unit(std::string_view name);

}  // namespace isolens
