#include "scene/items/ruler.h"

#include "scene/draw_list.h"
#include "scene/fields/field_access.h"

namespace isolens {
namespace {

void set_ends(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  if (is_none(value)) {
    if (index < scene.rulers().size()) remove_item(scene, scene.rulers()[index].id);
    return;
  }
  std::vector<double> numbers;
  for (const FieldValue& part : split_value(field, value, 6)) numbers.push_back(to_number(field, part));
  Ruler& ruler = owner_at<Ruler>(scene, index);
  ruler.from = {numbers[0], numbers[1], numbers[2]};
  ruler.to = {numbers[3], numbers[4], numbers[5]};
}

FieldValue get_ends(const Scene& scene, size_t index) {
  const Ruler& ruler = scene.rulers()[index];
  return std::vector{ruler.from.x, ruler.from.y, ruler.from.z, ruler.to.x, ruler.to.y, ruler.to.z};
}

}  // namespace

std::vector<SceneField> Ruler::fields() {
  return {{.name = "ruler",
           .form = "X0,Y0,Z0,X1,Y1,Z1",
           .help = "Show the distance between two points in world coordinates; or none.",
           .access = {set_ends, get_ends},
           .is_required = true,
           .is_position = true}};
}

void Ruler::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const Ruler& ruler = scene.rulers()[index];
  list.dimension_lines.push_back({{ruler.from, ruler.to}, glm::distance(ruler.from, ruler.to)});
}

}  // namespace isolens
