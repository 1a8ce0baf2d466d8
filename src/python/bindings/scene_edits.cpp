#include "python/bindings/scene_edits.h"

#include <algorithm>

namespace isolens::python {

app::Notes edit_keeping_insides(Scene& scene, SceneSettings settings) {
  const auto is_number = [](const FieldValue& value) { return std::holds_alternative<double>(value); };
  const auto levels = settings.find("level");
  if (levels != settings.end() && levels->second.size() == scene.surfaces().size() &&
      std::ranges::all_of(levels->second, is_number) && !settings.contains("inside")) {
    for (size_t index = 0; index < scene.surfaces().size(); ++index)
      settings["inside"].push_back(field_value(scene_field("inside"), scene, index));
  }
  return app::edit(scene, settings);
}

bool is_in_files(const Scene& scene) {
  return std::ranges::none_of(scene.sources,
                              [](const SceneSource& source) { return source.volume->source.empty(); });
}

Scene without_voxels(Scene scene) {
  for (SceneSource& source : scene.sources)
    source.volume = std::make_shared<Volume>(static_cast<const VolumeInfo&>(*source.volume));
  return scene;
}

}  // namespace isolens::python
