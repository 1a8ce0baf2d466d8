#pragma once

#include <vector>

#include "volume/volume.h"

namespace isolens {

/// People keep command lines as tests, so those keep the defaults that they were released with. The window
/// starts from whatever gives the best picture.
enum class Defaults : uint8_t { command_line, window };

/// The surfaces that a frame opens with. docs/reference/levels.md gives the rules.
std::vector<SuggestedSurface> opening_surfaces(const Volume& volume, int frame, Defaults defaults);

}  // namespace isolens
