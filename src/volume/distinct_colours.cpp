#include "volume/distinct_colours.h"

#include <algorithm>
#include <array>
#include <climits>
#include <glm/glm.hpp>

namespace isolens {
namespace {

constexpr std::array<Colour, 6> default_colours{{{0xe6, 0xcf, 0xb4},
                                                 {0x58, 0x9c, 0xe0},
                                                 {0xe0, 0x6c, 0x58},
                                                 {0x6c, 0xc0, 0x84},
                                                 {0xb0, 0x84, 0xd8},
                                                 {0xe8, 0xc0, 0x48}}};

}  // namespace

Colour default_surface_colour(size_t surface) { return default_colours[surface % default_colours.size()]; }

int colour_distance(Colour one, Colour other) {
  const glm::ivec3 step(one.red - other.red, one.green - other.green, one.blue - other.blue);
  return 3 * step.x * step.x + 4 * step.y * step.y + 2 * step.z * step.z;
}

std::vector<Colour> distinct_colours(size_t count) {
  // Candidates are neither dark, which hides the shading, nor grey, nor glaring.
  constexpr int least_brightness = 144;
  constexpr int least_chroma = 32;
  constexpr int most_chroma = 160;
  // Each of red, green and blue takes this many shades.
  constexpr int shades = 12;
  constexpr int darkest_shade = 64;
  constexpr int shade_step = 16;
  std::vector<Colour> candidates;
  for (int code = 0; code < shades * shades * shades; ++code) {
    const auto channel = [](int step) {
      return static_cast<uint8_t>(darkest_shade + shade_step * (step % shades));
    };
    const Colour colour{channel(code), channel(code / shades), channel(code / shades / shades)};
    const auto [least, most] = std::minmax({colour.red, colour.green, colour.blue});
    if (most >= least_brightness && most - least >= least_chroma && most - least <= most_chroma)
      candidates.push_back(colour);
  }

  std::vector<int> distances(candidates.size(), INT_MAX);
  std::vector<Colour> colours;
  while (colours.size() < count) {
    colours.push_back(colours.size() < default_colours.size()
                          ? default_surface_colour(colours.size())
                          : candidates[std::ranges::max_element(distances) - distances.begin()]);
    for (size_t i = 0; i < candidates.size(); ++i)
      distances[i] = std::min(distances[i], colour_distance(candidates[i], colours.back()));
  }
  return colours;
}

}  // namespace isolens
