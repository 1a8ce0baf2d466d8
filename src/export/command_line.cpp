#include "export/command_line.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "core/field_values.h"
#include "io/scene/scene_record.h"

namespace isolens {
namespace {

std::string shell_word(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + "'";
}

/// One for each surface, where the field is a surface's.
std::vector<std::string> values_of(const SceneField& field, const Scene& scene) {
  std::vector<std::string> values(field.arity == FieldArity::one_per_surface ? scene.surfaces.size() : 1);
  for (size_t i = 0; i < values.size(); ++i)
    values[i] = field_text(field, field.access.value(field, scene, i));
  return values;
}

}  // namespace

std::optional<std::string> render_command_line(const Scene& scene, std::string_view output) {
  if (scene.volumes.size() != 1) return std::nullopt;
  const StoredVolume volume = stored_volume(*scene.volumes.front());
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(volume.source, error);
  std::string line =
      "isolens render " + shell_word(volume.is_sample || error ? volume.source : file.string());
  const auto add = [&](std::string_view flag, std::string_view value) {
    line.append(" --").append(flag).append(" ").append(shell_word(value));
  };
  for (const auto& [flag, value] : volume.options) add(flag, value);

  // What the line so far would draw. A flag that changes nothing is left out, but levels are always stated.
  Scene reached = make_scene(scene.volumes.front());
  const auto add_field = [&](const SceneField& field, bool is_level) {
    if (field.access.value == nullptr) return;
    std::vector<std::string> values = values_of(field, scene);
    if (!is_level && values == values_of(field, reached)) return;
    if (!is_level && std::ranges::count(values, values.front()) == std::ssize(values)) values.resize(1);
    field.access.apply(field, values, reached);
    if (field.arity == FieldArity::none) {
      line.append(values.front() == "true" ? " --" : " --no-").append(field.name);
    } else {
      for (const std::string& value : values) add(field.name, value);
    }
  };
  for (const SceneField& field : scene_fields()) add_field(field, field.name == "level");
  // A later flag may have moved an earlier one's default, as --inspect does that of --layers.
  for (const SceneField& field : scene_fields()) add_field(field, false);
  return line + " -o " + shell_word(output);
}

}  // namespace isolens
