// Each statement draws at most one random value, since compilers evaluate arguments in different orders.
#include "tests/render/random_values.h"

#include <fmt/format.h>

#include <algorithm>

#include "io/decode/text.h"
#include "scene/colours/transfer_presets.h"
#include "scene/fields/field_table.h"
#include "scene/time/tracks.h"

namespace isolens::testing {

std::string RandomValues::value_for(const SceneField& field, const Scene& scene) {
  if (field.is_switch()) return one_in(2) ? "true" : "false";
  if (field.takes_any_text()) return one_in(3) ? "" : "α_{1} b";
  const auto help_says = [&](std::string_view words) { return field.help.find(words) != field.help.npos; };
  if ((help_says("or none") || help_says("give none")) && one_in(6)) return "none";
  if (std::string value = by_name(field, scene); !value.empty()) return value;
  if (std::string value = by_form(field, scene); !value.empty()) return value;
  // Large values would make the pictures slow, or leave nothing in them.
  constexpr double usual_span = 4;
  return numbers(1, field.min, std::min(field.max, field.min + usual_span));
}

std::string RandomValues::by_name(const SceneField& field, const Scene& scene) {
  const std::string_view name = field.name;
  if (name == "level") return voxel_values(1, *scene.first_volume());
  if (name == "transfer") return transfer(scene);
  if (name == "keyframe") return keyframe(scene);
  if (name == "inspect" && !one_in(4)) return "none";
  if (name == "layers") return whole_numbers(1, 1, one_in(4) ? 32 : 6);
  if (name == "print-width") return whole_numbers(1, 30, 230);
  if (name == "step") return numbers(1, 0, 2);
  if (name == "ruler") return points(2, bounding_sphere(scene));
  if (name == "measure") return points(2 + below(2), bounding_sphere(scene));
  // Any three points lie in one plane.
  if (name == "lasso") return points(3, bounding_sphere(scene));
  if (name == "clip") return points(1, {.radius = bounding_sphere(scene).radius}) + ",1";
  if (name == "pan") return points(1, {.radius = bounding_sphere(scene).radius});
  if (name == "residue") return one_in(2) ? "A:" + whole_numbers(1, 1, 3) : "B:4-5";
  if (name == "size") {
    const int width = 1 + below(200);
    return fmt::format("{}x{}", width, 1 + below(140));
  }
  if (name == "place") {
    const std::string corner = numbers(2, 0, 0.3);
    return corner + "," + numbers(2, 0.6, 1);
  }
  if (name.ends_with("crop")) {
    const std::string first = whole_numbers(3, 0, 8);
    return first + "," + whole_numbers(3, 6, 29);
  }
  return {};
}

std::string RandomValues::by_form(const SceneField& field, const Scene& scene) {
  const std::string& form = field.form;
  if (const auto choices = split_words(form, "|"); choices.size() > 1)
    return std::string(choices[below(choices.size())]);
  if (form == "N" || form == "MIB") return whole_numbers(1, 0, one_in(2) ? 1 : 5);
  if (form == "LIST" || form == "ID,...") return whole_numbers(1 + below(3), 1, 6);
  if (form == "I,J,K") return whole_numbers(3, 0, 19);
  if (form == "DEG") return whole_numbers(1, -150, 150);
  if (form == "RIGHT,UP" || form == "AZIMUTH,ELEVATION") return whole_numbers(2, -150, 150);
  if (form == "X,Y" || form == "FIRST,LAST" || form == "FIRST,STEP") return numbers(2, 0, 1);
  if (form == "X,Y,Z") return points(1, bounding_sphere(scene));
  if (form == "X,Y,Z,...") return points(1 + below(2), bounding_sphere(scene));
  if (form == "VALUE") return voxel_values(1, *scene.first_volume());
  if (form == "LOW,HIGH" || form == "THRESHOLD,PEAK") return voxel_values(2, *scene.first_volume());
  if (form == "COLOUR") return one_in(5) ? "transparent" : colour();
  if (form.find("LABEL=") == std::string::npos) return {};
  const std::string label = whole_numbers(1, 1, 6) + "=";
  if (form == "LABEL=TEXT") return label + "lobe";
  if (form == "LABEL=COLOUR") return label + colour();
  const std::string opacity = numbers(1, 0, 1);
  return one_in(2) ? opacity : label + opacity;
}

std::string RandomValues::numbers(int count, double low, double high) {
  std::string text = fmt::to_string(between(low, high));
  while (--count > 0) text += "," + fmt::to_string(between(low, high));
  return text;
}

std::string RandomValues::whole_numbers(int count, int low, int high) {
  std::string text = std::to_string(random_.between(low, high));
  while (--count > 0) text += "," + std::to_string(random_.between(low, high));
  return text;
}

std::string RandomValues::points(int count, const BoundingSphere& around) {
  const double reach = 0.4 * around.radius;
  std::string text;
  for (int part = 0; part < 3 * count; ++part) {
    const double middle = around.centre[part % 3];
    text += (part > 0 ? "," : "") + numbers(1, middle - reach, middle + reach);
  }
  return text;
}

std::string RandomValues::voxel_values(int count, const Volume& volume) {
  const Statistics values = volume.statistics();
  return numbers(count, values.min, values.max);
}

std::string RandomValues::colour() { return fmt::format("#{:06x}", below(1 << 24)); }

std::string RandomValues::transfer(const Scene& scene) {
  if (one_in(2))
    return std::string(enum_table<TransferPreset>[below(enum_table<TransferPreset>.size())].name);
  const Statistics values =
      scene.volume(scene.renderings().empty() ? scene.first_grid() : scene.renderings().front().source)
          ->statistics();
  const double low = between(values.min, values.max);
  const double high = between(low, values.max);
  const std::string top_colour = colour();
  return fmt::format("{}:#803010:0,{}:{}:{}", low, high, top_colour, between(0, 1));
}

std::string RandomValues::keyframe(const Scene& scene) {
  std::string text = numbers(1, 0.5, 4) + ":";
  for (int count = 1 + below(2); count > 0; --count) {
    const Track& track = tracks()[below(tracks().size())];
    text += fmt::format(" {}[0]={}", track.name, value_for(scene_field(track.name), scene));
  }
  return text;
}

}  // namespace isolens::testing
