// What is drawn over a view: dimension lines, the colour bar at the right, the gizmo at the bottom left and
// the scale bar at the bottom right. Sizes are shares of the view's short side, and the pixels are the same
// on every machine. Each mark holds all that its pixels depend on, so that they can be kept while it stays
// equal.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <string>
#include <variant>
#include <vector>

#include "render/marks/sprite.h"
#include "scene/draw_list.h"
#include "scene/figure/graphic.h"

namespace isolens {

/// In each mark, `area` is the size in pixels of the view without its slices, or else that of its slice.
struct DimensionMark {
  glm::ivec2 area{0};
  /// There are two or three, counted from the area's top left corner.
  std::vector<glm::dvec2> points;
  std::string label;
  double text_height = 0;
  /// That corner lies here in the image.
  glm::ivec2 origin{0};
  Lettering lettering = Lettering::strokes;

  std::vector<Sprite> sprites() const;
  bool operator==(const DimensionMark&) const = default;
};

struct ColourBarMark {
  glm::ivec2 area{0};
  Colour background;
  ColourMap map = ColourMap::ocean;
  glm::dvec2 range{0, 1};
  std::string title;
  /// Several bars stand one above the other, and this is the one in `row`.
  int row = 0, rows = 1;
  /// The map starts at the top, and the range with it.
  bool runs_down = false;

  std::vector<Sprite> sprites() const;
  bool operator==(const ColourBarMark&) const = default;
};

struct GizmoMark {
  glm::ivec2 area{0};
  /// The camera's axes in the world.
  glm::dvec3 right{0}, up{0}, forward{0};
  bool is_anatomical = false;
  Lettering lettering = Lettering::strokes;

  std::vector<Sprite> sprites() const;
  bool operator==(const GizmoMark&) const = default;
};

struct ScaleBarMark {
  glm::ivec2 area{0};
  Colour background;
  /// Half of the short side in world units. In perspective that holds at the depth of the point looked at.
  double half_extent = 1;
  std::string units;

  std::vector<Sprite> sprites() const;
  bool operator==(const ScaleBarMark&) const = default;
};

/// One of a figure's graphics, whose area is the whole picture. These take the place of the two kinds of bar
/// above wherever a scene uses type.
struct GraphicMark {
  glm::ivec2 area{0};
  Colour background;
  Graphic graphic;

  std::vector<Sprite> sprites() const;
  bool operator==(const GraphicMark&) const = default;
};

using Mark = std::variant<DimensionMark, ColourBarMark, GizmoMark, ScaleBarMark, GraphicMark>;

/// The marks that lie over all views.
std::vector<Mark> picture_marks(const Scene& scene);

/// The marks of an isolated view, from the lowest up.
std::vector<Mark> marks_of(const Scene& scene, const DrawList& list);

/// The marks that lie over its slices.
std::vector<Mark> slice_marks(const Scene& scene, const DrawList& list);

/// None is empty, and each lies within the mark's area.
std::vector<Sprite> sprites_of(const Mark& mark);

}  // namespace isolens
