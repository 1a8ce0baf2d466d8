#include "render/marks/lettering.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <sstream>
#include <string>

#include "kernels/shared/maths/elementary.h"

namespace isolens {
namespace {

constexpr double capital_height = 28;
constexpr double letter_gap = 8;

struct Glyph {
  std::string_view character;
  int width;
  /// Here y runs up from the baseline. "M x y" starts a stroke, "L x y" continues it, and "A x y rx ry from
  /// to" continues it along an ellipse about (x, y) between two angles in degrees. "N" starts an empty
  /// stroke.
  std::string_view path;
};

// clang-format off
constexpr auto glyphs = std::to_array<Glyph>({
    {" ", 4, ""},
    {".", 1, "M 0 0 L 1 0 L 1 1 L 0 1 L 0 0"},
    {"-", 10, "M 0 12 L 10 12"},
    {"+", 16, "M 0 12 L 16 12 M 8 4 L 8 20"},
    {"/", 10, "M 0 -2 L 10 30"},
    {"0", 16, "N A 8 18 8 10 0 180 A 8 10 8 10 180 360 L 16 18"},
    {"1", 8, "M 0 22 L 8 28 L 8 0"},
    {"2", 16, "N A 8 20 8 8 165 -40 L 0 0 L 16 0"},
    {"3", 16, "N A 8 21 7 7 160 -90 L 6 14 A 8 7 8 7 90 -165"},
    {"4", 18, "M 14 0 L 14 28 L 0 8 L 18 8"},
    {"5", 16, "M 15 28 L 3 28 L 1 15 A 7 9 9 9 120 -140"},
    {"6", 16, "N A 8 8 8 8 180 540 A 12 12 12 16 180 85"},
    {"7", 16, "M 0 28 L 16 28 L 5 0"},
    {"8", 16, "N A 8 21 7 7 -90 270 A 8 7 8 7 90 450"},
    {"9", 16, "N A 8 20 8 8 0 360 A 4 16 12 16 0 -95"},
    {"A", 22, "M 0 0 L 11 28 L 22 0 M 4 9 L 18 9"},
    {"B", 18, "M 0 14 A 10 21 7 7 -90 90 L 0 28 L 0 0 A 10 7 8 7 -90 90"},
    {"C", 22, "N A 13 14 13 14 48 312"},
    {"D", 20, "M 0 0 A 8 14 12 14 -90 90 L 0 28 L 0 0"},
    {"E", 16, "M 16 28 L 0 28 L 0 0 L 16 0 M 0 14 L 14 14"},
    {"F", 16, "M 16 28 L 0 28 L 0 0 M 0 14 L 14 14"},
    {"G", 24, "N A 12 14 12 14 45 355 L 14 13"},
    {"H", 20, "M 0 0 L 0 28 M 20 0 L 20 28 M 0 14 L 20 14"},
    {"I", 8, "M 4 0 L 4 28 M 0 0 L 8 0 M 0 28 L 8 28"},
    {"J", 14, "M 14 28 A 7 7 7 7 0 -170"},
    {"K", 18, "M 0 0 L 0 28 M 17 28 L 0 11 M 6 17 L 18 0"},
    {"L", 15, "M 0 28 L 0 0 L 15 0"},
    {"M", 24, "M 0 0 L 0 28 L 12 4 L 24 28 L 24 0"},
    {"N", 20, "M 0 0 L 0 28 L 20 0 L 20 28"},
    {"O", 24, "N A 12 14 12 14 0 360"},
    {"P", 17, "M 0 0 L 0 28 A 9 20 8 8 90 -90 L 0 12"},
    {"Q", 24, "N A 12 14 12 14 0 360 M 15 7 L 24 -2"},
    {"R", 18, "M 0 0 L 0 28 A 9 20 8 8 90 -90 L 0 12 M 9 12 L 18 0"},
    {"S", 18, "N A 9 21 8 7 25 255 A 9 7 9 7 75 -160"},
    {"T", 20, "M 0 28 L 20 28 M 10 28 L 10 0"},
    {"U", 20, "M 0 28 A 10 10 10 10 180 360 L 20 28"},
    {"V", 22, "M 0 28 L 11 0 L 22 28"},
    {"W", 32, "M 0 28 L 8 0 L 16 26 L 24 0 L 32 28"},
    {"X", 20, "M 0 0 L 20 28 M 0 28 L 20 0"},
    {"Y", 20, "M 0 28 L 10 13 L 20 28 M 10 13 L 10 0"},
    {"Z", 18, "M 0 28 L 18 28 L 0 0 L 18 0"},
    {"a", 17, "M 17 20 L 17 0 N A 8 10 8 10 0 360"},
    {"b", 17, "M 0 30 L 0 0 N A 9 10 8 10 0 360"},
    {"c", 15, "N A 9 10 9 10 48 312"},
    {"d", 17, "M 17 30 L 17 0 N A 8 10 8 10 0 360"},
    {"e", 16, "M 0 10 A 8 10 8 10 0 320"},
    {"f", 11, "M 4 0 A 10 24 6 6 180 80 M 0 20 L 10 20"},
    {"g", 17, "M 17 20 A 9 -1 8 7 0 -155 N A 8 10 8 10 0 360"},
    {"h", 16, "M 0 30 L 0 0 N A 8 12 8 8 180 0 L 16 0"},
    {"i", 0, "M 0 20 L 0 0 M 0 28"},
    {"j", 4, "M 4 20 A 0 -4 4 4 0 -90 M 4 28"},
    {"k", 14, "M 0 30 L 0 0 M 13 20 L 0 8 M 5 12 L 14 0"},
    {"l", 0, "M 0 30 L 0 0"},
    {"m", 24, "M 0 20 L 0 0 N A 6 13 6 7 180 0 L 12 0 N A 18 13 6 7 180 0 L 24 0"},
    {"n", 16, "M 0 20 L 0 0 N A 8 12 8 8 180 0 L 16 0"},
    {"o", 18, "N A 9 10 9 10 0 360"},
    {"p", 17, "M 0 20 L 0 -8 N A 9 10 8 10 0 360"},
    {"q", 17, "M 17 20 L 17 -8 N A 8 10 8 10 0 360"},
    {"r", 10, "M 0 20 L 0 0 N A 9 11 9 9 180 83"},
    {"s", 14, "N A 7 15 6 5 25 255 A 7 5 7 5 75 -160"},
    {"t", 11, "M 4 26 A 9 5 5 5 180 290 M 0 20 L 10 20"},
    {"u", 16, "M 0 20 A 8 8 8 8 180 360 M 16 20 L 16 0"},
    {"v", 16, "M 0 20 L 8 0 L 16 20"},
    {"w", 24, "M 0 20 L 6 0 L 12 19 L 18 0 L 24 20"},
    {"x", 15, "M 0 0 L 15 20 M 0 20 L 15 0"},
    {"y", 16, "M 0 20 L 8 0 M 16 20 L 5 -8 L 1 -8"},
    {"z", 14, "M 0 20 L 14 20 L 0 0 L 14 0"},
    {"°", 10, "N A 5 23 5 5 0 360"},
    {"µ", 16, "M 0 20 L 0 -8 N A 8 8 8 8 180 360 M 16 20 L 16 0"},
    {"Å", 22, "M 0 0 L 11 28 L 22 0 M 4 9 L 18 9 N A 11 34 4 4 0 360"},
    // It matches whatever is left.
    {"", 14, "M 0 0 L 14 0 L 14 20 L 0 20 L 0 0"},
});
// clang-format on

/// Takes one character off the text.
const Glyph& take_glyph(std::string_view& text) {
  const Glyph& glyph =
      *std::ranges::find_if(glyphs, [&](const Glyph& known) { return text.starts_with(known.character); });
  const auto continues_character = [](char byte) { return (static_cast<uint8_t>(byte) & 0xc0U) == 0x80; };
  do {
    text.remove_prefix(1);
  } while (!text.empty() && continues_character(text.front()));
  return glyph;
}

Strokes strokes_of(const Glyph& glyph) {
  constexpr int degrees_per_step = 12;
  Strokes strokes;
  std::istringstream path{std::string(glyph.path)};
  const auto next_pair = [&] {
    glm::ivec2 pair{};
    path >> pair.x >> pair.y;
    return pair;
  };
  for (char command = 0; path >> command;) {
    if (command == 'M' || command == 'N') strokes.emplace_back();
    if (command == 'M' || command == 'L') strokes.back().emplace_back(next_pair());
    if (command != 'A') continue;
    const glm::dvec2 centre = next_pair();
    const glm::dvec2 radii = next_pair();
    const glm::ivec2 angles = next_pair();
    const int steps = std::abs(angles.y - angles.x) / degrees_per_step + 1;
    for (int step = 0; step <= steps; ++step) {
      const auto turn =
          kernels::sincos_degrees(angles.x + static_cast<double>((angles.y - angles.x) * step) / steps);
      strokes.back().push_back(centre + radii * glm::dvec2(turn.cosine, turn.sine));
    }
  }
  return strokes;
}

}  // namespace

double lettering_width(std::string_view text, double height) {
  double width = -letter_gap;
  while (!text.empty()) width += take_glyph(text).width + letter_gap;
  return std::max(width, 0.0) * height / capital_height;
}

Strokes lettering(std::string_view text, glm::dvec2 centre, double height) {
  const double scale = height / capital_height;
  glm::dvec2 origin = centre + glm::dvec2(-lettering_width(text, height), height) / 2.0;
  Strokes strokes;
  while (!text.empty()) {
    const Glyph& glyph = take_glyph(text);
    for (auto& points : strokes_of(glyph)) {
      for (glm::dvec2& point : points) point = origin + point * glm::dvec2(scale, -scale);
      strokes.push_back(std::move(points));
    }
    origin.x += (glyph.width + letter_gap) * scale;
  }
  return strokes;
}

}  // namespace isolens
