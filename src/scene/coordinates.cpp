#include "scene/coordinates.h"

#include "scene/fields/field_values.h"

namespace isolens {
namespace {

bool is_medical(const Scene& scene) { return !scene.sources.empty() && scene.first_volume()->is_lps; }

/// Each point has three numbers. A plane has three and then its offset, which stays.
FieldValue turned(const SceneField& field, const FieldValue& value) {
  if (is_none(value)) return value;
  std::vector<double> numbers;
  for (const FieldValue& part : split_value(field, value)) numbers.push_back(to_number(field, part));
  for (size_t first = 0; first + 3 <= numbers.size(); first += 3) {
    // Taking it from zero leaves no minus zero.
    for (const size_t axis : {0, 1}) numbers[first + axis] = 0 - numbers[first + axis];
  }
  return numbers;
}

}  // namespace

bool shows_ras(const Scene& scene) { return is_medical(scene) && scene.coordinates == Coordinates::ras; }

std::string_view coordinates_name(const Scene& scene) {
  return is_medical(scene) ? enum_entry(scene.coordinates).label : "";
}

glm::dvec3 shown_position(const Scene& scene, const glm::dvec3& world) {
  return shows_ras(scene) ? glm::dvec3(0 - world.x, 0 - world.y, world.z) : world;
}

SceneSettings with_positions_turned(SceneSettings settings, const Scene& scene) {
  const auto asked = settings.find("coordinates");
  if (asked == settings.end() || asked->second.empty() || !is_medical(scene) ||
      to_enum<Coordinates>(scene_field("coordinates"), asked->second.back()) != Coordinates::ras)
    return settings;
  for (auto& [name, values] : settings) {
    const SceneField* const field = find_scene_field(name);
    for (size_t index = 0; name == "keyframe" && index < values.size(); ++index) {
      values[index] = with_keyed_values(
          field_text({}, values[index]), [](std::string_view setting, const std::string& text) {
            const SceneField* const keyed = find_scene_field(setting);
            return keyed != nullptr && keyed->is_position ? field_text(*keyed, turned(*keyed, text)) : text;
          });
    }
    if (field == nullptr || !field->is_position) continue;
    for (FieldValue& value : values) value = turned(*field, value);
  }
  return settings;
}

}  // namespace isolens
