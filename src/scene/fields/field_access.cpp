#include "scene/fields/field_access.h"

namespace isolens {

SourceId to_source(const SceneField& field, const FieldValue& value, const Scene& scene) {
  const int index = to_whole_number(field, value);
  if (scene.sources.empty()) return {};
  if (index >= std::ssize(scene.sources))
    reject_value(field, value, fmt::format("a volume of the scene, from 0 to {}", scene.sources.size() - 1));
  return scene.sources[index].id;
}

int to_frame(const SceneField& field, const FieldValue& value, const Scene& scene, SourceId source) {
  const int frame = to_whole_number(field, value);
  if (scene.sources.empty()) return frame;
  const Volume& volume = *scene.volume(source);
  if (frame >= volume.frames)
    reject_value(field, value, fmt::format("a frame of {}, from 0 to {}", volume.name, volume.frames - 1));
  return frame;
}

}  // namespace isolens
