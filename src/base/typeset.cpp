#include "base/typeset.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <glm/common.hpp>

#include "base/embedded.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace isolens {
namespace {

// These are in ems.
constexpr double line_spacing = 1.25;
constexpr double script_size = 0.7;
constexpr double subscript_drop = 0.18;
constexpr double superscript_rise = 0.36;

const stbtt_fontinfo& font_of(bool is_strong) {
  const auto load = [](std::string_view bytes) {
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(bytes.data()), 0);
    return font;
  };
  static const stbtt_fontinfo regular = load(embedded::regular_font());
  static const stbtt_fontinfo strong = load(embedded::strong_font());
  return is_strong ? strong : regular;
}

/// A name that came from a file may be no UTF-8 at all, and is then one box.
std::u32string characters_of(std::string_view text) {
  try {
    return std::filesystem::path(std::u8string(text.begin(), text.end())).u32string();
  } catch (const std::system_error&) {
    return U"\uFFFD";
  }
}

struct PlacedGlyph {
  int glyph;
  float scale;
  /// This is its start on its baseline, counted from the start of its line's.
  glm::dvec2 origin;
};

struct TypeLine {
  std::vector<PlacedGlyph> glyphs;
  double width = 0;
};

std::vector<TypeLine> lines_of(std::string_view text, const Type& type) {
  const stbtt_fontinfo& font = font_of(type.is_strong);
  const std::u32string characters = characters_of(text);
  std::vector<TypeLine> lines(1);
  double drop = 0;
  for (size_t place = 0; place < characters.size(); ++place) {
    const char32_t character = characters[place];
    const bool starts_script = drop == 0 && (character == '_' || character == '^') &&
                               characters[place + 1] == '{' &&
                               characters.find('}', place) != std::u32string::npos;
    if (starts_script) {
      drop = character == '_' ? subscript_drop : -superscript_rise;
      ++place;
    } else if (drop != 0 && character == '}') {
      drop = 0;
    } else if (character == '\n') {
      lines.emplace_back();
    } else if (character != '\r') {
      TypeLine& line = lines.back();
      const int glyph = stbtt_FindGlyphIndex(&font, character == '\t' ? ' ' : static_cast<int>(character));
      const float scale = stbtt_ScaleForMappingEmToPixels(
          &font, static_cast<float>(type.size * (drop == 0 ? 1 : script_size)));
      if (!line.glyphs.empty() && line.glyphs.back().scale == scale)
        line.width += 1.0 * scale * stbtt_GetGlyphKernAdvance(&font, line.glyphs.back().glyph, glyph);
      line.glyphs.push_back({glyph, scale, {line.width, drop * type.size}});
      int advance = 0;
      stbtt_GetGlyphHMetrics(&font, glyph, &advance, nullptr);
      line.width += 1.0 * scale * advance;
    }
  }
  return lines;
}

void ink_glyph(Coverage& coverage, const stbtt_fontinfo& font, const PlacedGlyph& placed, glm::dvec2 origin) {
  const glm::ivec2 whole(std::floor(origin.x), std::round(origin.y));
  const auto shift = static_cast<float>(origin.x - whole.x);
  glm::ivec2 first{};
  glm::ivec2 end{};
  stbtt_GetGlyphBitmapBoxSubpixel(&font, placed.glyph, placed.scale, placed.scale, shift, 0, &first.x,
                                  &first.y, &end.x, &end.y);
  const glm::ivec2 size = end - first;
  first += whole;
  const glm::ivec2 low = glm::max(first, 0);
  const glm::ivec2 high = glm::min(first + size, coverage.size);
  if (low.x >= high.x || low.y >= high.y) return;
  std::vector<uint8_t> bitmap(static_cast<size_t>(size.x) * size.y);
  stbtt_MakeGlyphBitmapSubpixel(&font, bitmap.data(), size.x, size.y, size.x, placed.scale, placed.scale,
                                shift, 0, placed.glyph);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      uint8_t& value = coverage.values[static_cast<size_t>(y) * coverage.size.x + x];
      value = std::max(value, bitmap[static_cast<size_t>(y - first.y) * size.x + (x - first.x)]);
    }
  }
}

}  // namespace

glm::dvec2 text_extent(std::string_view text, const Type& type) {
  const std::vector<TypeLine> lines = lines_of(text, type);
  return {std::ranges::max(lines, {}, &TypeLine::width).width,
          type.size * (capital_share + line_spacing * static_cast<double>(lines.size() - 1))};
}

Coverage typeset(std::string_view text, const Type& type, glm::ivec2 size, glm::dvec2 corner,
                 double alignment) {
  Coverage coverage{size, std::vector<uint8_t>(static_cast<size_t>(size.x) * size.y)};
  const std::vector<TypeLine> lines = lines_of(text, type);
  const double widest = std::ranges::max(lines, {}, &TypeLine::width).width;
  double baseline = corner.y + capital_share * type.size;
  for (const TypeLine& line : lines) {
    const glm::dvec2 start(corner.x + alignment * (widest - line.width), baseline);
    for (const PlacedGlyph& placed : line.glyphs)
      ink_glyph(coverage, font_of(type.is_strong), placed, start + placed.origin);
    baseline += line_spacing * type.size;
  }
  return coverage;
}

std::string missing_characters(std::string_view text) {
  std::u32string missing;
  for (const char32_t character : characters_of(text)) {
    if (character > ' ' && stbtt_FindGlyphIndex(&font_of(false), static_cast<int>(character)) == 0 &&
        missing.find(character) == std::u32string::npos)
      missing += character;
  }
  const std::u8string bytes = std::filesystem::path(missing).u8string();
  return {bytes.begin(), bytes.end()};
}

}  // namespace isolens
