#include "io/scene/scene_record.h"

#include <algorithm>
#include <filesystem>

#include "base/url.h"
#include "io/samples/samples.h"
#include "io/scene/volume_hash.h"
#include "scene/frame_users.h"
#include "scene/labels/label_maps.h"

namespace isolens {

namespace {

/// Pictures get shared, and must not give away an account.
std::string without_password(std::string url) {
  const size_t start = url.find("//") + 2;
  const size_t end = url.rfind('@', url.find_first_of("/?#", start));
  return end == std::string::npos ? url : url.erase(start, end + 1 - start);
}

}  // namespace

StoredVolume stored_volume(const Volume& volume) {
  const std::string_view name = std::string_view(volume.source).substr(0, volume.source.find(':'));
  std::error_code ignored;
  const bool is_sample = std::ranges::count(built_in_samples(), name, &SampleInfo::name) > 0 &&
                         !std::filesystem::is_regular_file(volume.source, ignored);
  return {is_url(volume.source) ? without_password(volume.source) : volume.source, is_sample,
          volume.read_options};
}

std::vector<int> frames_used(const Scene& scene, SourceId source) {
  std::vector<int> frames;
  for_each_shown_frame(scene, [&](const auto& user) {
    if (user.source == source) frames.push_back(user.frame);
  });
  for (const LabelMap& map : scene.label_maps()) {
    for (int layer = 1; map.source == source && layer < label_layers(*scene.volume(source)); ++layer)
      frames.push_back(layer);
  }
  // The slices' first window and cursor come from their volume, even while they are hidden.
  if (scene.slices().source == source) frames.push_back(sliced_frame(scene));
  return frames;
}

SceneRecord record_without_hashes(const Scene& scene) {
  SceneRecord record;
  for (const SceneSource& source : scene.sources) record.volumes.push_back(stored_volume(*source.volume));
  return record;
}

SceneRecord record_scene(const Scene& scene) {
  SceneRecord record;
  for (const auto& [id, volume] : scene.sources) {
    record.volumes.push_back(stored_volume(*volume));
    record.volumes.back().hash = volume_hash(*volume, frames_used(scene, id));
  }
  return record;
}

SceneRecord with_hashes_like(SceneRecord record, const Scene& scene, const SceneRecord& stored) {
  for (size_t i = 0; i < std::min(record.volumes.size(), stored.volumes.size()); ++i) {
    const std::string& hash = stored.volumes[i].hash;
    if (!hash.empty()) record.volumes[i].hash = volume_hash_like(*scene.sources[i].volume, hash);
  }
  return record;
}

}  // namespace isolens
