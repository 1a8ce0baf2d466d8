#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>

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

enum class ColourMap : uint8_t {
  ocean,
  ember,
  balance,
  spectrum,
  grey,
  hot,
  cold,
  viridis,
  magma,
  inferno,
  plasma,
  cividis,
  turbo,
  coolwarm,
  rdbu
};

template <>
inline constexpr auto enum_table<ColourMap> =
    std::to_array<EnumEntry<ColourMap>>({{ColourMap::ocean, "ocean", "Ocean"},
                                         {ColourMap::ember, "ember", "Ember"},
                                         {ColourMap::balance, "balance", "Balance"},
                                         {ColourMap::spectrum, "spectrum", "Spectrum"},
                                         {ColourMap::grey, "grey", "Grey"},
                                         {ColourMap::hot, "hot", "Hot"},
                                         {ColourMap::cold, "cold", "Cold"},
                                         {ColourMap::viridis, "viridis", "Viridis"},
                                         {ColourMap::magma, "magma", "Magma"},
                                         {ColourMap::inferno, "inferno", "Inferno"},
                                         {ColourMap::plasma, "plasma", "Plasma"},
                                         {ColourMap::cividis, "cividis", "Cividis"},
                                         {ColourMap::turbo, "turbo", "Turbo"},
                                         {ColourMap::coolwarm, "coolwarm", "Coolwarm"},
                                         {ColourMap::rdbu, "rdbu", "RdBu"}});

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
  /// The map runs evenly over the logarithm of the value, if both ends of the range are above zero.
  bool is_logarithmic = false;
  /// Below this a surface keeps its own colour. In a range across zero, the value's size counts.
  std::optional<double> threshold;
  /// The bar's title and unit may be empty.
  std::string title, unit;
  /// The middle of the bar, as shares of the picture. With none, it stands in a margin at the right.
  std::optional<glm::dvec2> bar_place;

  bool uses_logarithm() const { return is_logarithmic && range.x > 0 && range.y > 0; }

  bool operator==(const Colouring&) const = default;
};

}  // namespace isolens
