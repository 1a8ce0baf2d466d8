#include "export/command_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ranges>
#include <vector>

#include "base/shell_word.h"
#include "base/url.h"
#include "io/decode/units.h"
#include "io/scene/scene_record.h"
#include "scene/coordinates.h"
#include "scene/fields/field_values.h"
#include "scene/fields/settings.h"
#include "scene/sources.h"

namespace isolens {
namespace {

std::string input_of(const StoredVolume& volume) {
  std::error_code error;
  const std::filesystem::path file = std::filesystem::absolute(volume.source, error);
  return volume.is_sample || is_url(volume.source) || error ? volume.source : file.string();
}

/// Left to itself, --add would convert a further volume to the first one's units.
ReadOptions options_to_add(const Volume& volume, const Volume& first) {
  ReadOptions options = volume.read_options;
  if (volume.units != first.units && find_length_unit(volume.units)) options["convert-units"] = volume.units;
  return options;
}

/// A setting that is given for each item has one value for each.
std::vector<FieldValue> values_of(const SceneField& field, const Scene& scene) {
  std::vector<FieldValue> values(is_per_item(field) ? list_size(scene, field.list) : 1);
  for (size_t i = 0; i < values.size(); ++i) values[i] = field_value(field, scene, i);
  return values;
}

/// Returns the fewest settings that turn `opened` into `scene`, though the levels are always among them.
SceneSettings settings_for(const Scene& scene, const Scene& opened) {
  SceneSettings settings{{"level", values_of(scene_field("level"), scene)}};
  if (scene.surfaces().empty()) settings["level"] = {FieldValue()};
  Scene reached;
  const auto state = [&](const SceneField& field) {
    std::vector<FieldValue> values = values_of(field, scene);
    if (values.empty()) values = {field.is_required ? FieldValue() : 0.0};
    if (std::ranges::count(values, values.front()) == std::ssize(values) &&
        !(field.is_repeated && field.is_required))
      values.resize(1);
    // A list adds to what a table beside the file has given, so that is taken away first.
    if (field.is_list && !is_none(values.front()) && !is_none(field_value(field, reached)))
      values.insert(values.begin(), FieldValue());
    settings[std::string(field.name)] = std::move(values);
  };
  const auto try_out = [&] {
    reached = opened;
    apply_settings(settings, reached, {.opened_with = Defaults::command_line});
  };

  if (scene.sources.size() > 1) state(scene_field("surface-volume"));
  // These say how many renderings there are, even where they are all alike.
  if (!scene.renderings().empty()) settings["transfer"] = values_of(scene_field("transfer"), scene);
  if (!scene.renderings().empty()) state(scene_field("volume-render"));
  if (!scene.label_maps().empty()) state(scene_field("label-volume"));
  try_out();
  // A later flag may move an earlier one's default, as --inspect does that of --layers, so this takes two
  // passes.
  for (int pass = 0; pass < 2; ++pass) {
    for (const SceneField* field : fields_by_stage()) {
      if (field->stage == FieldStage::level || values_of(*field, scene) == values_of(*field, reached))
        continue;
      state(*field);
      try_out();
    }
  }
  return settings;
}

}  // namespace

bool fits_command_line(const Scene& scene) {
  return std::ranges::all_of(scene_fields(), [&](const SceneField& field) {
    return is_per_item(field) ||
           (list_size(scene, field.list) <= 1 && (field.is_flag || !is_changed(field, scene)));
  });
}

std::string render_command_line(const Scene& scene, std::string_view output) {
  if (!fits_command_line(scene))
    throw UsageError("flags cannot state all of this scene; save it as a scene file");
  const StoredVolume volume = stored_volume(*scene.first_volume());
  std::string line = "isolens render " + shell_word(input_of(volume));
  const auto add = [&](std::string_view flag, std::string_view value) {
    line.append(" --").append(flag).append(" ").append(shell_word(value));
  };
  for (const auto& [flag, value] : volume.options) add(flag, value);

  Scene opened = make_scene(scene.first_volume());
  for (const auto& [id, other] : scene.sources | std::views::drop(1)) {
    add("add", input_of(stored_volume(*other)));
    for (const auto& [flag, value] : options_to_add(*other, *scene.first_volume()))
      add("add-option", fmt::format("{}={}", flag, value));
    add_volume_with_surfaces(opened, other);
  }

  SceneSettings settings = with_positions_turned(settings_for(scene, opened), scene);
  for (const SceneField& field : scene_fields()) {
    for (const FieldValue& value : settings[std::string(field.name)]) {
      if (field.is_switch()) {
        line.append(std::get<bool>(value) ? " --" : " --no-").append(field.name);
      } else if (field.is_list) {
        for (const std::string& entry : list_entries(field, value)) add(field.name, entry);
      } else {
        add(field.name, field_text(field, value));
      }
    }
  }
  return line + " -o " + shell_word(output);
}

}  // namespace isolens
