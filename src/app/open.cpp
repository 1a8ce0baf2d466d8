#include "app/open.h"

namespace isolens::app {

OpenedScene open(const Input& input, Progress& progress) {
  OpenedScene opened = open_scene(input.input, progress, input.read_options, input.additions);
  if (input.is_for_mesh && !opened.is_stored) opened.scene.wrap = false;
  return opened;
}

Notes edit(Scene& scene, const SceneSettings& settings, const SettingOptions& options) {
  apply_settings(settings, scene, options);
  return notes_on_idle_settings(settings, scene);
}

}  // namespace isolens::app
