#include <algorithm>
#include <array>
#include <functional>

#include "render/marks/ink.h"
#include "render/marks/mark_list.h"

namespace isolens {
namespace {

struct AxisEnd {
  /// Its offset in the picture, with y down. An axis that lies in the picture's plane has a length of 1.
  glm::dvec2 place;
  double depth;
  std::string_view letter;
  Colour colour;
  bool is_positive;
};

/// The ends are listed from the back to the front.
std::vector<AxisEnd> axis_ends(const GizmoMark& view) {
  const bool is_anatomical = view.is_anatomical;
  const std::string_view positive = is_anatomical ? "LPS" : "XYZ";
  constexpr std::string_view negative = "RAI";
  std::vector<AxisEnd> ends;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec2 place(view.right[axis], -view.up[axis]);
    ends.push_back({place, view.forward[axis], positive.substr(axis, 1), world_axis_colours[axis], true});
    if (is_anatomical)
      ends.push_back(
          {-place, -view.forward[axis], negative.substr(axis, 1), world_axis_colours[axis], false});
  }
  std::ranges::stable_sort(ends, std::greater(), &AxisEnd::depth);
  return ends;
}

}  // namespace

std::vector<Sprite> GizmoMark::sprites() const {
  const int side = std::min(area.x, area.y) / 5;
  const double arm = 0.31 * side;
  const double disc = 0.088 * side;
  const double pen = 0.011 * side;
  const glm::dvec2 centre(side / 2.0);
  Image image = clear_image(side, side);
  for (const AxisEnd& end : axis_ends(*this)) {
    const glm::dvec2 tip = centre + end.place * arm;
    draw_strokes(image, {{centre, tip}}, pen, end.colour);
    draw_strokes(image, {{tip}}, disc, end.colour);
    if (!end.is_positive) draw_strokes(image, {{tip}}, disc - pen, dark_ink);
    ShortLabel{end.letter, disc, lettering}.draw(image, tip, end.is_positive ? dark_ink : light_ink,
                                                 std::nullopt, 1.25);
  }
  return {{0, area.y - side, std::move(image)}};
}

}  // namespace isolens
