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

SceneRecord record_scene(const Scene& scene) {
  SceneRecord record;
  for (const auto& volume : scene.volumes) {
    record.volumes.push_back(stored_volume(*volume));
    record.volumes.back().hash = volume_hash(*volume);
  }
  return record;
}

std::string key_of(std::string_view flag) {
  std::string key(flag);
  std::ranges::replace(key, '-', '_');
  return key;
}

}  // namespace isolens
