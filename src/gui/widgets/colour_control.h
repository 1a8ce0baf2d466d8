#pragma once

#include <array>
#include <span>
#include <string_view>

#include "base/image.h"

namespace isolens::gui {

/// A swatch that opens a picker, as high as a button unless `side` is given. A colour with no alpha among
/// `suggestions` is offered as transparent.
void colour_control(const char* name, Colour& colour, std::span<const Colour> suggestions,
                    std::string_view help, float side = 0);

/// The colours that a scene's first surfaces get, to suggest for a surface or a label.
std::array<Colour, 6> usual_surface_colours();

}  // namespace isolens::gui
