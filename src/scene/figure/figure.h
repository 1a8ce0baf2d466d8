// What makes a figure of a picture. A place is the middle of a mark, as shares of the picture from its top
// left corner. A mark that has none stands in a margin, where it covers nothing.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <string>
#include <vector>

#include "base/enum_table.h"

namespace isolens {

struct Scene;
struct SceneField;

enum class Lettering : uint8_t { strokes, type };

template <>
inline constexpr auto enum_table<Lettering> = std::to_array<EnumEntry<Lettering>>(
    {{Lettering::strokes, "strokes", "Pen strokes"}, {Lettering::type, "type", "Type"}});

struct Figure {
  Lettering lettering = Lettering::strokes;
  /// It is in points, when the picture is printed `print_width` millimetres wide.
  double text_size = 9;
  double print_width = 180;
  std::string title;
  std::optional<glm::dvec2> title_place;
  bool has_legend = false;
  std::optional<glm::dvec2> legend_place;
  bool has_letters = false;
  bool has_time_stamp = false;
  std::optional<glm::dvec2> time_place;
  /// The first step's time, and the time between steps. Without them, the stamp names the frame.
  std::optional<glm::dvec2> times;
  std::string time_unit;
  /// Only `isolate_view` sets this. The marks and margins are then left to the picture that the view is part
  /// of.
  bool is_part = false;

  static std::vector<SceneField> fields();
  bool operator==(const Figure&) const = default;
};

inline constexpr double millimetres_per_inch = 25.4;

/// Any mark that release 0.1 lacked brings type with it, whatever `lettering` says.
bool uses_type(const Scene& scene);

/// The height of an em, in pixels.
double text_pixels(const Scene& scene);
/// Half of a fine line's width, in pixels.
double fine_pen(const Scene& scene);

/// Sets the width in print to the one at that resolution. A scene without type stays as it is.
void size_type_for(Scene& scene, double dots_per_inch);

}  // namespace isolens
