#include "fit/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <map>

#include "base/errors.h"

namespace isolens::fit {
namespace {

/// This many sRGB codes absorb the noise of a picture that was once a JPEG.
constexpr int background_tolerance = 6;
constexpr size_t least_subject_area = 64;

Colour commonest_on_border(const Image& image) {
  std::map<uint32_t, int> counts;
  const auto count = [&](int x, int y) {
    const Colour pixel = image.pixels[static_cast<size_t>(y) * image.width + x];
    ++counts[std::bit_cast<uint32_t>(pixel.alpha == 0 ? Colour{0, 0, 0, 0} : pixel)];
  };
  for (int x = 0; x < image.width; ++x) {
    count(x, 0);
    count(x, image.height - 1);
  }
  for (int y = 0; y < image.height; ++y) {
    count(0, y);
    count(image.width - 1, y);
  }
  return std::bit_cast<Colour>(
      std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first);
}

}  // namespace

Target::Target(const Image& picture, const std::string& name)
    : image(picture), background(commonest_on_border(picture)) {
  glm::dvec3 sum(0);
  subject.reserve(image.pixels.size());
  for (const Colour& pixel : image.pixels) {
    subject.push_back(is_subject(pixel));
    if (!subject.back()) continue;
    ++subject_area;
    sum += glm::dvec3(to_linear(pixel));
  }
  if (subject_area < least_subject_area) {
    throw InputError(
        name,
        fmt::format("it shows nothing to match: {} pixels differ from its background, and {} are needed",
                    subject_area, least_subject_area));
  }
  mean_colour = sum / static_cast<double>(subject_area);
  backdrop = {background.red, background.green, background.blue};
  // A subject that is darker than this would be lost on black.
  constexpr float dark = 0.1F;
  if (background.alpha == 0 && brightness(mean_colour) < dark) backdrop = {0xa0, 0xa0, 0xa0};
  linear = to_linear(image, backdrop);
}

bool Target::is_subject(const Colour& pixel) const {
  if (background.alpha == 0) return pixel.alpha >= 128;
  return std::max({std::abs(pixel.red - background.red), std::abs(pixel.green - background.green),
                   std::abs(pixel.blue - background.blue), std::abs(pixel.alpha - background.alpha)}) >
         background_tolerance;
}

}  // namespace isolens::fit
