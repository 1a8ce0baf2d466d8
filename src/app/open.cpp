#include "app/open.h"

#include <fmt/format.h>

#include "base/bad_data.h"
#include "io/labels/label_table.h"
#include "io/scene/model_maps.h"
#include "scene/coordinates.h"
#include "scene/fields/field_values.h"
#include "scene/first_picture.h"
#include "scene/map_zone.h"

namespace isolens::app {

OpenedScene open(const Input& input, Progress& progress) {
  OpenedScene opened = open_scene({input.input,
                                   input.opener,
                                   {.is_for_window = input.defaults == Defaults::window},
                                   input.allows_network},
                                  progress, input.read_options, input.additions, input.defaults);
  if (input.is_for_mesh && !opened.is_stored) {
    opened.scene.wrap = false;
    opened.scene.colours_meshes = true;
  }
  return opened;
}

Notes edit(Scene& scene, const SceneSettings& settings, const SettingOptions& options) {
  Scene edited = scene;
  if (const auto wrap = settings.find("wrap");
      wrap != settings.end() && (wrap->second.empty() || to_bool({.name = "wrap"}, wrap->second.back())))
    fill_cells(edited, Progress());
  apply_settings(with_positions_turned(settings, edited), edited, options);
  scene = std::move(edited);
  return notes_on_idle_settings(settings, scene);
}

Notes edit_opened(OpenedScene& opened, Defaults defaults, const SceneSettings& settings,
                  std::function<void(const SettingError&)> on_error) {
  const std::optional<Defaults> opened_with = opened.is_stored ? std::nullopt : std::optional(defaults);
  Notes notes = edit(opened.scene, settings, {opened.added_surfaces, std::move(on_error), opened_with});
  if (opened_with && settings.contains("level") && !settings.contains("inside"))
    std::ranges::move(notes_on_distances(opened.scene), std::back_inserter(notes));
  if (opened_with == Defaults::window && !settings.contains("zoom") && !settings.contains("pan") &&
      is_whole_model(opened.scene.model().residues))
    frame_subject(opened.scene);
  return notes;
}

void add_label_table(const std::string& path, SceneSettings& settings) {
  std::vector<std::string> names;
  std::vector<std::string> colours;
  try {
    for (const auto& [label, look] : read_label_table(path)) {
      const std::string key = fmt::format("{}@{}", label.id, label.layer);
      if (!look.name.empty()) names.push_back(key + "=" + look.name);
      if (look.colour) colours.push_back(key + "=" + colour_text(*look.colour));
    }
  } catch (const BadData& error) {
    throw InputError(path, error.what());
  }
  // The table goes first, so that flags for single labels outrank it.
  for (auto& [name, entries] :
       {std::pair("label-name", std::move(names)), std::pair("label-colour", std::move(colours))}) {
    if (!entries.empty()) settings[name].insert(settings[name].begin(), entries);
  }
}

}  // namespace isolens::app
