// What a scene file holds beside the scene's settings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scene/fields/field_table.h"

namespace isolens {

inline constexpr std::string_view scene_format_name = "isolens scene";
/// New keys leave this alone. It goes up only if a key's meaning changes, and every earlier one stays
/// readable.
inline constexpr int scene_format_version = 1;

/// What a flag sets for the first item or view of a list is stored at the top of the file, and not in that
/// list's entry.
inline bool stands_at_top(const SceneField& field) {
  return field.is_flag && !is_per_surface(field) && !field.is_repeated;
}

struct StoredVolume {
  /// What `open_volume` takes in this working directory.
  std::string source;
  bool is_sample = false;
  ReadOptions options;
  /// It is empty when it is not known.
  std::string hash;
};

/// What a surface was like when its picture was made, in world units.
struct SurfaceMeasures {
  uint64_t vertices = 0;
  uint64_t triangles = 0;
  uint64_t pieces = 0;
  double area = 0;
  /// Only a closed surface has one.
  std::optional<double> volume;

  bool operator==(const SurfaceMeasures&) const = default;
};

struct SceneRecord {
  std::vector<StoredVolume> volumes;
  /// There is one for each surface, or none at all.
  std::vector<SurfaceMeasures> measures;
};

/// The result has no hash, which makes this quick.
StoredVolume stored_volume(const Volume& volume);
/// The frames of one source that the scene's picture depends on. Some may come twice.
std::vector<int> frames_used(const Scene& scene, SourceId source);
/// It reads no voxels.
SceneRecord record_without_hashes(const Scene& scene);
/// The record has the volumes' hashes, but no measures.
SceneRecord record_scene(const Scene& scene);

/// Gives `record` hashes of the same kind as those of `stored`, so that the two can be compared.
SceneRecord with_hashes_like(SceneRecord record, const Scene& scene, const SceneRecord& stored);

}  // namespace isolens
