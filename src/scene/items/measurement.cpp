#include "scene/items/measurement.h"

#include <cmath>

#include "scene/draw_list.h"
#include "scene/fields/field_access.h"

namespace isolens {
namespace {

void set_measured_points(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  auto points = from_field_value<std::vector<glm::dvec3>>(field, value, scene);
  if (points.size() != 2 && points.size() != 3) reject_value(field, value, "two points or three");
  owner_at<Measurement>(scene, index).points = std::move(points);
}

}  // namespace

double Measurement::value() const {
  if (!is_angle()) return glm::distance(points.front(), points.back());
  const glm::dvec3 first = points[0] - points[1];
  const glm::dvec3 second = points[2] - points[1];
  return glm::degrees(std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second)));
}

std::vector<SceneField> Measurement::fields() {
  // clang-format off
  return {
      {.name = "measure", .form = "X,Y,Z,X,Y,Z[,X,Y,Z]", .help = "Show the distance between two points, or the angle at the second of three, in 3D and on their slice. Repeat it for more, or give none.",
       .access = {set_measured_points, getter<&Measurement::points>}, .scope = FieldScope::mesh, .key = "points", .is_required = true, .is_position = true},
      {.name = "measure-name", .form = "TEXT", .help = "What the window's list and the table of measures call it.",
       .access = name_of_item<Measurement>, .scope = FieldScope::mesh, .storage = FieldStorage::never},
  };
  // clang-format on
}

void Measurement::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const Measurement& measurement = scene.measurements()[index];
  if (measurement.points.size() > 1)
    list.dimension_lines.push_back({measurement.points, measurement.value(), true});
}

}  // namespace isolens
