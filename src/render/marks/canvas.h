#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "base/image.h"

namespace isolens {

/// Lines through points. One point alone is a dot.
using Strokes = std::vector<std::vector<glm::dvec2>>;

/// Draws with a round pen, smoothly and over what is there. Points are in pixels from the top left corner.
void draw_strokes(Image& image, const Strokes& strokes, double pen_radius, Colour colour);

/// `coverage` has a value for each pixel.
void draw_coverage(Image& image, std::span<const uint8_t> coverage, Colour colour);

}  // namespace isolens
