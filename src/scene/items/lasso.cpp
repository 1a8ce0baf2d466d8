#include "scene/items/lasso.h"

#include "scene/fields/field_access.h"

namespace isolens {
namespace {

/// Typed points may miss their plane by this share of their distance from the first.
constexpr double plane_tolerance = 0.01;

void set_outline(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const LassoShape shape{from_field_value<std::vector<glm::dvec3>>(field, value, scene)};
  const std::optional<glm::dvec3> normal = shape.normal();
  if (!normal) reject_value(field, value, "three points or more that do not lie on one line");
  double reach = 0;
  double height = 0;
  for (const glm::dvec3& point : shape.outline) {
    reach = std::max(reach, glm::distance(point, shape.outline.front()));
    height = std::max(height, std::abs(glm::dot(point - shape.outline.front(), *normal)));
  }
  if (height > plane_tolerance * reach) reject_value(field, value, "points that lie in one plane");
  owner_at<Lasso>(scene, index).shape.outline = shape.outline;
}

void set_eye(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const auto eye = from_field_value<std::optional<glm::dvec3>>(field, value, scene);
  LassoShape& shape = owner_at<Lasso>(scene, index).shape;
  if (const std::optional<glm::dvec3> normal = shape.normal(); eye && normal) {
    const glm::dvec3 offset = *eye - shape.outline.front();
    if (std::abs(glm::dot(offset, *normal)) <= plane_tolerance * glm::length(offset))
      reject_value(field, value, "a point away from the outline's plane");
  }
  shape.eye = eye;
}

}  // namespace

std::vector<SceneField> Lasso::fields() {
  using enum FieldScope;
  // clang-format off
  return {
      {.name = "lasso", .form = "X,Y,Z,...", .help = "Cut away all that lies behind and before an outline, whose points lie in one plane. Repeat it for more, or give none.",
       .access = {set_outline, getter<&Lasso::shape, &LassoShape::outline>}, .scope = mesh, .stage = FieldStage::source, .key = "outline", .is_required = true, .is_position = true},
      {.name = "lasso-eye", .form = "X,Y,Z", .help = "Cut along the rays from this point, in place of at right angles to the outline; or none.",
       .access = {set_eye, getter<&Lasso::shape, &LassoShape::eye>}, .scope = mesh, .key = "eye", .is_position = true},
      {.name = "lasso-keeps", .form = "true|false", .help = "Whether what the outline holds is kept, and all else cut away.",
       .access = member<&Lasso::shape, &LassoShape::keeps_inside>, .scope = mesh, .key = "keeps_inside"},
  };
  // clang-format on
}

}  // namespace isolens
