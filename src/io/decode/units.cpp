#include "io/decode/units.h"

#include <array>
#include <utility>

#include "io/decode/text.h"

namespace isolens {

std::optional<LengthUnit> find_length_unit(std::string_view name) {
  // The escapes are the micro sign in UTF-8 and in Latin-1, the Greek mu, and the two forms of the angstrom.
  static constexpr auto units = std::to_array<std::pair<LengthUnit, std::string_view>>({
      {{"km", 1e6}, "kilometre kilometer"},
      {{"m", 1e3}, "metre meter"},
      {{"cm", 10}, "centimetre centimeter"},
      {{"mm", 1}, "millimetre millimeter"},
      {{"um", 1e-3}, "micrometre micrometer micron \xc2\xb5m \xb5m \xce\xbcm"},
      {{"nm", 1e-6}, "nanometre nanometer"},
      {{"angstrom", 1e-7}, "\xc3\x85 \xe2\x84\xab"},
      {{"in", 25.4}, "inch inche"},
  });
  std::string singular = lower_case(trimmed(name));
  if (singular.size() > 3 && singular.ends_with('s')) singular.pop_back();
  for (const auto& [unit, other_names] : units) {
    if (singular == unit.symbol || is_one_of(singular, other_names)) return unit;
  }
  return std::nullopt;
}

}  // namespace isolens
