// Text from a font of pen strokes that is part of the program, so that no font file decides a pixel.
#pragma once

#include <string_view>

#include "render/marks/canvas.h"

namespace isolens {

/// The pen's radius that suits the font, for capitals of height 1.
inline constexpr double letter_pen = 0.075;

/// One line of UTF-8 whose capitals are `height` high and centred on `centre`. It has the ASCII letters and
/// digits, a few signs, °, µ and Å; anything else is a box.
Strokes lettering(std::string_view text, glm::dvec2 centre, double height);
double lettering_width(std::string_view text, double height);

}  // namespace isolens
