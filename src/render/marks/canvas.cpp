#include "render/marks/canvas.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace isolens {
namespace {

/// It holds the pixels from `first` up to, but without, `end`.
struct Box {
  glm::ivec2 first, end;
};

Box pixels_near(glm::dvec2 low, glm::dvec2 high, double reach, const Image& image) {
  const glm::dvec2 size(image.width, image.height);
  return {glm::clamp(glm::floor(low - reach), glm::dvec2(0), size),
          glm::clamp(glm::ceil(high + reach), glm::dvec2(0), size)};
}

double distance_to_segment(glm::dvec2 point, glm::dvec2 from, glm::dvec2 to) {
  const glm::dvec2 along = to - from;
  const double squared_length = glm::dot(along, along);
  const double share = squared_length > 0 ? glm::dot(point - from, along) / squared_length : 0;
  return glm::distance(point, from + along * std::clamp(share, 0.0, 1.0));
}

void blend(Colour& below, Colour colour, int coverage) {
  const int above_weight = colour.alpha * coverage;
  if (above_weight == 0) return;
  const int below_weight = below.alpha * (255 * 255 - above_weight) / 255;
  const int total = above_weight + below_weight;
  const auto mix = [&](int above, int under) {
    return static_cast<uint8_t>((above * above_weight + under * below_weight + total / 2) / total);
  };
  below = {mix(colour.red, below.red), mix(colour.green, below.green), mix(colour.blue, below.blue),
           static_cast<uint8_t>((total + 127) / 255)};
}

}  // namespace

void draw_coverage(Image& image, std::span<const uint8_t> coverage, Colour colour) {
  for (size_t pixel = 0; pixel < coverage.size(); ++pixel)
    blend(image.pixels[pixel], colour, coverage[pixel]);
}

void draw_strokes(Image& image, const Strokes& strokes, double pen_radius, Colour colour) {
  const double reach = pen_radius + 0.5;
  // A pen that is thinner than a pixel draws a fainter line.
  const double most = std::min(1.0, 2 * pen_radius);
  const auto index = [&](int x, int y) { return static_cast<size_t>(y) * image.width + x; };
  // The coverage is collected first, so that no pixel is blended twice where segments meet.
  std::vector<uint8_t> coverage(image.pixels.size());
  Box all{{image.width, image.height}, {0, 0}};
  for (const auto& points : strokes) {
    for (size_t i = std::min<size_t>(1, points.size() - 1); i < points.size(); ++i) {
      const glm::dvec2 from = points[i == 0 ? 0 : i - 1];
      const glm::dvec2 to = points[i];
      const Box box = pixels_near(glm::min(from, to), glm::max(from, to), reach, image);
      all = {glm::min(all.first, box.first), glm::max(all.end, box.end)};
      for (int y = box.first.y; y < box.end.y; ++y) {
        for (int x = box.first.x; x < box.end.x; ++x) {
          const double share =
              std::clamp(reach - distance_to_segment({x + 0.5, y + 0.5}, from, to), 0.0, most);
          coverage[index(x, y)] = std::max(coverage[index(x, y)], static_cast<uint8_t>(255 * share));
        }
      }
    }
  }
  for (int y = all.first.y; y < all.end.y; ++y) {
    for (int x = all.first.x; x < all.end.x; ++x)
      blend(image.pixels[index(x, y)], colour, coverage[index(x, y)]);
  }
}

}  // namespace isolens
