#pragma once

#include <string_view>

#include "scene/colours/colour_maps.h"

namespace isolens::gui {

/// A list of the colour maps, and in the rest of the row the colours of the one that is chosen.
void colour_map_control(const char* name, ColourMap& map, std::string_view help);

}  // namespace isolens::gui
