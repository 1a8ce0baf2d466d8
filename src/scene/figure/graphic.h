// A mark of a figure as text, lines and patches. Points are in pixels from the picture's top left corner.
#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/image.h"
#include "base/typeset.h"
#include "scene/colours/colouring.h"

namespace isolens {

struct Bounds {
  glm::dvec2 low{0}, high{0};

  glm::dvec2 size() const { return high - low; }
  glm::dvec2 middle() const { return (low + high) / 2.0; }
  Bounds joined(const Bounds& other) const { return {glm::min(low, other.low), glm::max(high, other.high)}; }
  Bounds widened(double margin) const { return {low - margin, high + margin}; }
  bool overlaps(const Bounds& other) const {
    return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y && other.low.y < high.y;
  }
  bool operator==(const Bounds&) const = default;
};

struct Graphic {
  struct Text {
    std::string text;
    Type type;
    Bounds bounds;
    double alignment = 0;
    /// It runs up the picture.
    bool is_turned = false;

    bool operator==(const Text&) const = default;
  };

  struct Line {
    std::vector<glm::dvec2> points;
    double pen = 0;

    bool operator==(const Line&) const = default;
  };

  struct Patch {
    Bounds bounds;
    Colour colour;
    /// With a map in place of the colour, its bottom and its top have these shares of that.
    std::optional<ColourMap> map;
    glm::dvec2 shares{0, 1};

    bool operator==(const Patch&) const = default;
  };

  /// Which of the scene's places moves it.
  struct Grip {
    enum class Kind : uint8_t { none, title, legend, time_stamp, colour_bar, own_colour_bar, annotation };

    Kind kind = Kind::none;
    /// This counts the surfaces or the annotations.
    size_t index = 0;
    /// The place counts from here, if not from the picture's corner.
    glm::dvec2 origin{0};

    bool operator==(const Grip&) const = default;
  };

  std::vector<Text> texts;
  std::vector<Line> lines;
  std::vector<Patch> patches;
  /// It may lie over the subject, so a rim of the background keeps it legible.
  bool has_rim = false;
  Grip grip;

  /// `anchor` says which point of the text lies at `point`, from (0, 0) at its top left to (1, 1).
  void add_text(std::string text, const Type& type, glm::dvec2 point, glm::dvec2 anchor,
                bool is_turned = false);
  /// This spans the texts and the patches, and leaves out the lines.
  Bounds body() const;
  /// It moves by whole pixels, so that it stays as sharp as it was.
  void move_by(glm::dvec2 offset);

  bool operator==(const Graphic&) const = default;
};

/// Whether dark ink suits a background. A transparent one is taken for paper.
inline bool is_light(Colour background) {
  return background.alpha == 0 || 2 * background.red + 7 * background.green + background.blue > 1280;
}

inline constexpr Colour dark_ink{0x17, 0x1a, 0x21};
inline constexpr Colour light_ink{0xff, 0xff, 0xff};

inline Colour ink_on(Colour background) { return is_light(background) ? dark_ink : light_ink; }

}  // namespace isolens
