// What a scene file holds beside the scene's settings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace isolens {

inline constexpr std::string_view scene_format_name = "isolens scene";
/// New keys leave this alone. It goes up only if a key's meaning changes, and every earlier one stays
/// readable.
inline constexpr int scene_format_version = 1;

struct StoredVolume {
  /// What `open_volume` takes in this working directory.
  std::string source;
  bool is_sample = false;
  ReadOptions options;
  /// Empty when it is not known.
  std::string hash;
};

/// What a surface was like when its picture was made. In world units.
struct SurfaceMeasures {
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  uint64_t pieces = 0;
  double area = 0;
  /// Only of a closed surface.
  std::optional<double> volume;

  bool operator==(const SurfaceMeasures&) const = default;
};

struct SceneRecord {
  std::vector<StoredVolume> volumes;
  /// One for each surface, or none at all.
  std::vector<SurfaceMeasures> measures;
};

/// With no hash, which makes it quick.
StoredVolume stored_volume(const Volume& volume);
/// The frames of one volume that the scene's picture depends on. Some may come twice.
std::vector<int> frames_used(const Scene& scene, int volume);
/// With the volumes' hashes, but no measures.
SceneRecord record_scene(const Scene& scene);

/// `record` with hashes of the same kind as those of `stored`, so that the two can be compared.
SceneRecord with_hashes_like(SceneRecord record, const Scene& scene, const SceneRecord& stored);

/// The JSON key of a flag's name.
std::string key_of(std::string_view flag);

}  // namespace isolens
