// Pictures in linear light, where averaging and blurring are right.
#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "base/image.h"

namespace isolens::fit {

struct LinearImage {
  int width = 0;
  int height = 0;
  std::vector<glm::vec3> pixels;

  const glm::vec3& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

glm::vec3 to_linear(const Colour& colour);
Colour to_colour(const glm::vec3& linear);
float brightness(const glm::vec3& linear);

/// `background` shows where the image is transparent.
LinearImage to_linear(const Image& image, const Colour& background);
/// Averages down to this short side. Pixels stay square, and the centre stays the centre.
LinearImage shrunk(const LinearImage& image, int short_side);
/// Each pass is binomial, with a variance of 1/2. It is its own transpose.
void blur(LinearImage& image, int passes);

}  // namespace isolens::fit
