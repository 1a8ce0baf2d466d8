#pragma once

#include <cstdint>
#include <glm/vec2.hpp>

#include "base/enum_table.h"
#include "scene/ids.h"

namespace isolens {

enum class ColourBy : uint8_t { none, volume, height, radius };

template <>
inline constexpr auto enum_table<ColourBy> =
    std::to_array<EnumEntry<ColourBy>>({{ColourBy::none, "none", "Each surface's own"},
                                        {ColourBy::volume, "volume", "By a volume"},
                                        {ColourBy::height, "height", "By height"},
                                        {ColourBy::radius, "radius", "By radius"}});

enum class ColourMap : uint8_t { ocean, ember, balance, spectrum, grey, hot, cold };

template <>
inline constexpr auto enum_table<ColourMap> =
    std::to_array<EnumEntry<ColourMap>>({{ColourMap::ocean, "ocean", "Ocean"},
                                         {ColourMap::ember, "ember", "Ember"},
                                         {ColourMap::balance, "balance", "Balance"},
                                         {ColourMap::spectrum, "spectrum", "Spectrum"},
                                         {ColourMap::grey, "grey", "Grey"},
                                         {ColourMap::hot, "hot", "Hot"},
                                         {ColourMap::cold, "cold", "Cold"}});

/// Colours from a value at each point, which the mapped surfaces take in place of their own.
struct Colouring {
  ColourBy by = ColourBy::none;
  /// The source and the frame that ColourBy::volume reads.
  SourceId source{};
  int frame = 0;
  ColourMap map = ColourMap::ocean;
  /// The values at the two ends of the map.
  glm::dvec2 range{0, 1};
  bool bar = true;

  bool operator==(const Colouring&) const = default;
};

}  // namespace isolens
