// Makes scenes, and changes them by the names of their settings.
#pragma once

#include <string>
#include <vector>

#include "app/notes.h"
#include "io/scene/open_scene.h"
#include "scene/fields/settings.h"

namespace isolens::app {

struct Input {
  /// A volume's file or folder, a built-in sample, a scene file, or a PNG that holds a scene.
  std::string input;
  /// These override the options of a stored scene's first volume.
  ReadOptions read_options;
  std::vector<AddedVolume> additions;
  /// A periodic volume's picture wraps at first, but its mesh is that of the grid as stored.
  bool is_for_mesh = false;
  /// These decide what a volume starts with. A stored scene has its own settings.
  Defaults defaults = Defaults::command_line;
  /// If there is one, it gives the volume, and `input` is not used.
  VolumeOpener opener;
  /// A stored scene may fetch the URLs that it names.
  bool allows_network = false;
};

OpenedScene open(const Input& input, Progress& progress);

/// Applies all of the settings or, if it throws SettingError, none. The notes name those that have no effect.
Notes edit(Scene& scene, const SceneSettings& settings, const SettingOptions& options = {});

/// The same for a scene that `open` has just given, whose first levels and view may still follow the
/// settings.
Notes edit_opened(OpenedScene& opened, Defaults defaults, const SceneSettings& settings,
                  std::function<void(const SettingError&)> on_error = {});

/// Adds the names and colours of a table to the settings. Throws InputError.
void add_label_table(const std::string& path, SceneSettings& settings);

}  // namespace isolens::app
