#include "io/scene/scene_record.h"

#include <algorithm>
#include <filesystem>

#include "io/samples/samples.h"
#include "io/scene/volume_hash.h"

namespace isolens {

StoredVolume stored_volume(const Volume& volume) {
  const std::string_view name = std::string_view(volume.source).substr(0, volume.source.find(':'));
  std::error_code ignored;
  const bool is_sample = std::ranges::count(built_in_samples(), name, &SampleInfo::name) > 0 &&
                         !std::filesystem::is_regular_file(volume.source, ignored);
  return {volume.source, is_sample, volume.read_options};
}

std::vector<int> frames_used(const Scene& scene, int volume) {
  std::vector<int> frames;
  for (const Surface& surface : scene.surfaces) {
    if (surface.volume == volume) frames.push_back(surface.frame);
  }
  if (scene.colouring.by == ColourBy::volume && scene.colouring.volume == volume)
    frames.push_back(scene.colouring.frame);
  if (scene.slices.volume == volume) frames.push_back(sliced_frame(scene));
  return frames;
}

SceneRecord record_scene(const Scene& scene) {
  SceneRecord record;
  for (int index = 0; index < std::ssize(scene.volumes); ++index) {
    const Volume& volume = *scene.volumes[index];
    record.volumes.push_back(stored_volume(volume));
    record.volumes.back().hash = volume_hash(volume, frames_used(scene, index));
  }
  return record;
}

SceneRecord with_hashes_like(SceneRecord record, const Scene& scene, const SceneRecord& stored) {
  for (size_t i = 0; i < std::min(record.volumes.size(), stored.volumes.size()); ++i) {
    const std::string& hash = stored.volumes[i].hash;
    if (!hash.empty()) record.volumes[i].hash = volume_hash_like(*scene.volumes[i], hash);
  }
  return record;
}

std::string key_of(std::string_view flag) {
  std::string key(flag);
  std::ranges::replace(key, '-', '_');
  return key;
}

}  // namespace isolens
