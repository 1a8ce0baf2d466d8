// Sets text in the fonts that are part of the program, so that no font of the machine decides a pixel.
//
// Text is UTF-8. A line feed starts a new line, _{...} is a subscript and ^{...} a superscript.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace isolens {

struct Type {
  /// This is the height of an em, in pixels.
  double size = 0;
  bool is_strong = false;

  bool operator==(const Type&) const = default;
};

/// Capitals are about this share of an em high.
inline constexpr double capital_share = 0.7;

/// The text reaches from the top of the first line's capitals to the last line's baseline.
glm::dvec2 text_extent(std::string_view text, const Type& type);

/// How much of each pixel is inked, from 0 to 255, with the top row first.
struct Coverage {
  glm::ivec2 size{0};
  std::vector<uint8_t> values;
};

/// `corner` is the top left one of the text's extent. Each line has `alignment` of its spare room to its
/// left.
Coverage typeset(std::string_view text, const Type& type, glm::ivec2 size, glm::dvec2 corner,
                 double alignment);

/// Returns the characters that the font lacks, and that are therefore drawn as boxes.
std::string missing_characters(std::string_view text);

}  // namespace isolens
