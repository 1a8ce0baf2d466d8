#include "export/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <vector>

#include "io/decode/units.h"
#include "io/scene/scene_record.h"
#include "scene/fields/field_values.h"
#include "scene/scene_volumes.h"

namespace isolens {
namespace {

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:=";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + "'";
}

std::string input_of(const StoredVolume& volume) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(volume.source, error);
  return volume.is_sample || error ? volume.source : file.string();
}

/// Of a further volume. Left to itself, --add converts to the first one's units.
ReadOptions options_to_add(const Volume& volume, const Volume& first) {
  ReadOptions options = volume.read_options;
  if (volume.units != first.units && find_length_unit(volume.units)) options["convert-units"] = volume.units;
  return options;
}

/// One for each surface, where the field is a surface's.
std::vector<std::string> values_of(const SceneField& field, const Scene& scene) {
  std::vector<std::string> values(field.arity == FieldArity::one_per_surface ? scene.surfaces.size() : 1);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = field_text(field, field.access.value(field, scene, i));
  return values;
}

}  // namespace

std::string render_command_line(const Scene& scene, std::string_view output) {
  const StoredVolume volume = stored_volume(*scene.volumes.front());
  std::string line = "isolens render " + shell_word(input_of(volume));
  const auto add = [&](std::string_view flag, std::string_view value) {
    line.append(" --").append(flag).append(" ").append(shell_word(value));
  };
  for (const auto& [flag, value] : volume.options) add(flag, value);

  // What the line so far would draw. A flag that changes nothing is left out, but levels are always stated.
  Scene reached = make_scene(scene.volumes.front());
  for (const auto& other : scene.volumes | std::views::drop(1)) {
    add("add", input_of(stored_volume(*other)));
    for (const auto& [flag, value] : options_to_add(*other, *scene.volumes.front()))
      add("add-option", fmt::format("{}={}", flag, value));
    add_volume_with_surfaces(reached, other);
  }
  const auto add_field = [&](const SceneField& field, bool is_always_stated) {
    if (field.access.value == nullptr) return;
    std::vector<std::string> values = values_of(field, scene);
    if (!is_always_stated && values == values_of(field, reached)) return;
    if (field.name != "level" && std::ranges::count(values, values.front()) == std::ssize(values))
      values.resize(1);
    field.access.apply(field, values, reached);
    if (field.arity == FieldArity::none) {
      line.append(values.front() == "true" ? " --" : " --no-").append(field.name);
    } else {
      for (const std::string& value : values) add(field.name, value);
    }
  };
  for (const SceneField& field : scene_fields()) {
    add_field(field, field.name == "level" || (field.name == "surface-volume" && scene.volumes.size() > 1));
  }
  // A later flag may have moved an earlier one's default, as --inspect does that of --layers.
  for (const SceneField& field : scene_fields()) add_field(field, false);
  return line + " -o " + shell_word(output);
}

}  // namespace isolens
