// Reads a scene file, or the scene in a PNG, without loading its volumes.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "io/scene/scene_record.h"
#include "scene/fields/settings.h"

namespace isolens {

/// This leaves room for the ids of the items that are added later.
inline constexpr uint32_t max_stored_id = 1'000'000'000;

/// One item or view.
struct StoredEntry {
  /// Where it stands in the file, such as "rulers[1]".
  std::string place;
  ItemId id = ItemId::none;
  std::string name;
  /// Its settings are then among those of the scene, and not here.
  bool is_at_top = false;
  SceneSettings settings;
};

/// Each value is well formed, though it may not suit the volume.
struct StoredScene {
  std::filesystem::path file;
  /// These two describe the isolens that wrote it. They are empty and zero in a file that does not say.
  std::string program;
  int renderer = 0;
  /// It has at least one volume.
  SceneRecord record;
  /// The items of each kind and the views, by the name of their list. With no list of surfaces, the first
  /// volume's suggested ones are meant.
  std::map<std::string, std::vector<StoredEntry>, std::less<>> lists;
  SceneSettings settings;
};

/// Words an error with the place of a key in the file, instead of the setting's name.
std::string stored_error_text(std::string_view key, const SettingError& error);

/// `file` names the text in messages, and its folder is where paths start. Throws InputError.
StoredScene parse_stored_scene(const std::string& text, const std::filesystem::path& file);

/// Returns nothing when `file` is neither a scene file nor a PNG that holds a scene. Throws InputError.
std::optional<StoredScene> read_stored_scene(const std::filesystem::path& file);

}  // namespace isolens
