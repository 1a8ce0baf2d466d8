#pragma once

#include <span>
#include <string_view>

#include "base/image.h"

namespace isolens::gui {

/// A swatch that opens a picker. A colour with no alpha among `suggestions` is offered as transparent.
void colour_control(const char* name, Colour& colour, std::span<const Colour> suggestions,
                    std::string_view help);

}  // namespace isolens::gui
