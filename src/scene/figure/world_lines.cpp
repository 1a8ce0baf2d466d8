#include "scene/figure/world_lines.h"

#include <cmath>
#include <glm/gtc/matrix_transform.hpp>

#include "mesh/round_shapes.h"
#include "scene/figure/graphic.h"
#include "scene/views/framing.h"

namespace isolens {
namespace {

/// The parameters are the three edges from the cube's first corner, and then the radius. That corner is the
/// origin.
Mesh outline_mesh(const MeshRecipe& recipe) {
  constexpr int sides = 8;
  const std::vector<double>& numbers = recipe.parameters;
  const auto edge = [&](int axis) {
    const size_t first = size_t{3} * (axis % 3);
    return glm::dvec3(numbers[first], numbers[first + 1], numbers[first + 2]);
  };
  RoundShapes shapes(glm::dmat4(1), sides);
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 4 && edge(axis) != glm::dvec3(0); ++side) {
      const glm::dvec3 start = edge(axis + 1) * (1.0 * (side & 1)) + edge(axis + 2) * (1.0 * (side >> 1));
      shapes.add_stick(start, start + edge(axis), numbers.back());
    }
  }
  return shapes.take();
}

}  // namespace

WorldBox box_of_sources(const Scene& scene) { return WorldBox::around(corners_of_sources(scene)); }

double pixel_length(const Scene& scene) {
  constexpr double steps = 8;
  const kernels::PixelRect rect = camera_rect(scene);
  const double extent = 2 * place_camera(scene.camera(), bounding_sphere(scene)).half_extent;
  int exponent = 0;
  const double mantissa = std::frexp(extent / std::max(std::min(rect.width(), rect.height()), 1), &exponent);
  return std::ldexp(std::round(mantissa * steps) / steps, exponent);
}

Draw outline_draw(const Scene& scene, const glm::dmat4& cube_to_world) {
  MeshRecipe recipe{outline_mesh};
  for (int part = 0; part < 9; ++part) recipe.parameters.push_back(cube_to_world[part / 3][part % 3]);
  recipe.parameters.push_back(fine_pen(scene) * pixel_length(scene));
  constexpr Colour pale_line{0xb8, 0xbe, 0xca};
  return {.geometry = std::move(recipe),
          .index_to_world = glm::translate(glm::dmat4(1), glm::dvec3(cube_to_world[3])),
          .colour = is_light(scene.background) ? dark_ink : pale_line,
          .lit = 0};
}

Draw box_draw(const Scene& scene) {
  const WorldBox box = box_of_sources(scene);
  return outline_draw(scene, glm::scale(glm::translate(glm::dmat4(1), box.low), box.high - box.low));
}

}  // namespace isolens
