#pragma once

#include <cstdint>
#include <glm/vec2.hpp>

#include "base/enum_table.h"

namespace isolens {

/// The strength of each effect, from 0 to 1.
struct Look {
  double occlusion = 0;
  double silhouettes = 0;
  double depth_cue = 0;
  /// This share of each colour is left as it is, in the light and in the shade.
  double ambient = 0;

  bool operator==(const Look&) const = default;
};

struct Light {
  /// The lights turn this many degrees to the right, and up.
  glm::dvec2 turn{0};
  double brightness = 1;

  bool operator==(const Light&) const = default;
};

enum class NamedLook : uint8_t { plain, soft, outline, deep, paper };

template <>
inline constexpr auto enum_table<NamedLook> =
    std::to_array<EnumEntry<NamedLook>>({{NamedLook::plain, "plain", "Plain"},
                                         {NamedLook::soft, "soft", "Soft"},
                                         {NamedLook::outline, "outline", "Outline"},
                                         {NamedLook::deep, "deep", "Deep"},
                                         {NamedLook::paper, "paper", "Paper"}});

constexpr Look look_of(NamedLook name) {
  switch (name) {
    case NamedLook::soft:
      return {.occlusion = 0.7, .depth_cue = 0.2};
    case NamedLook::outline:
      return {.occlusion = 0.6, .silhouettes = 0.85};
    case NamedLook::deep:
      return {.occlusion = 1, .silhouettes = 0.4, .depth_cue = 0.75};
    case NamedLook::paper:
      return {.occlusion = 0.3, .ambient = 0.35};
    case NamedLook::plain:
      break;
  }
  return {};
}

/// What a newly opened volume gets.
inline constexpr Look first_look = look_of(NamedLook::soft);

}  // namespace isolens
