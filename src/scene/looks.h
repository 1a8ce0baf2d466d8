#pragma once

#include <array>

#include "scene/scene.h"

namespace isolens {

struct NamedLook {
  const char* name;
  Look look;
};

/// In the order of the `look` field's choices.
inline constexpr std::array<NamedLook, 4> named_looks{{
    {"Plain", {}},
    {"Soft", {.occlusion = 0.7, .depth_cue = 0.2}},
    {"Outline", {.occlusion = 0.6, .silhouettes = 0.85}},
    {"Deep", {.occlusion = 1, .silhouettes = 0.4, .depth_cue = 0.75}},
}};

/// What a newly opened volume gets.
inline constexpr Look first_look = named_looks[1].look;

}  // namespace isolens
