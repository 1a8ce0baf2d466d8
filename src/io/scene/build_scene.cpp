#include "io/scene/build_scene.h"

#include <fmt/format.h>

#include <span>
#include <unordered_set>
#include <utility>

#include "base/errors.h"
#include "scene/sources.h"
#include "scene/time/tracks.h"
#include "volume/distinct_colours.h"

namespace isolens {
namespace {

std::span<const StoredEntry> entries_of(const StoredScene& stored, std::string_view list) {
  const auto found = stored.lists.find(list);
  return found == stored.lists.end() ? std::span<const StoredEntry>() : found->second;
}

/// Appends each entry that does not stand at the top to `list`, which is one of the scene's.
template <class Owner>
void add_entries(const StoredScene& stored, std::string_view name, std::vector<Owner>& list, Scene& scene) {
  for (const StoredEntry& entry : entries_of(stored, name)) {
    if (entry.is_at_top) continue;
    Owner& added = list.emplace_back();
    if constexpr (std::is_same_v<Owner, Surface>) added.colour = default_surface_colour(list.size() - 1);
    try {
      apply_settings_at(entry.settings, scene, list.size() - 1);
    } catch (const SettingError& error) {
      const std::string key = entry.place + "." + scene_field(error.message().setting()).key;
      throw InputError(stored.file.string(), stored_error_text(key, error));
    }
  }
}

/// The ids in the file come first. An item that has none there, or the same as an earlier one, gets a free
/// one.
void identify_items(const StoredScene& stored, Scene& scene) {
  std::unordered_set<ItemId> stated;
  for (const auto& [name, entries] : stored.lists) {
    for (const StoredEntry& entry : entries) stated.insert(entry.id);
  }
  scene.items.for_each_list([&]<class Kind>(std::vector<Kind>& items) {
    const std::span<const StoredEntry> entries = entries_of(stored, Kind::kind.list);
    for (size_t index = 0; index < items.size(); ++index) {
      Item& item = items[index];
      if (!(Kind::kind.is_built_in && index == 0) || stated.contains(item.id)) item.id = ItemId::none;
      if (index >= entries.size()) continue;
      item.name = entries[index].name;
      if (entries[index].id != ItemId::none) item.id = entries[index].id;
    }
  });
  scene.items.assign_ids();
}

void check_hidden_items(const StoredScene& stored, const Scene& scene) {
  Scene pruned = scene;
  forget_removed_items(pruned);
  for (size_t view = 0; view < scene.views.size(); ++view) {
    const std::vector<ItemId>& hidden = scene.views[view].hidden;
    const auto unknown = std::ranges::mismatch(hidden, pruned.views[view].hidden).in1;
    if (unknown == hidden.end()) continue;
    throw InputError(stored.file.string(), fmt::format("views[{}].hide: no item has the id {}", view,
                                                       static_cast<uint32_t>(*unknown)));
  }
}

}  // namespace

Scene build_scene(const StoredScene& stored, std::vector<std::shared_ptr<const Volume>> volumes) {
  Scene scene;
  for (std::shared_ptr<const Volume>& volume : volumes) add_source(scene, std::move(volume));
  // The surfaces come first, since the colours at the top are fitted to them.
  if (!stored.lists.contains(Surface::kind.list)) set_first_surfaces(scene);
  add_entries(stored, Surface::kind.list, scene.surfaces(), scene);

  // The first window takes a survey of the voxels, which a file that isolens wrote makes needless.
  if (!stored.settings.contains("slice-window") || !stored.settings.contains("slice-cursor"))
    slice_afresh(scene, scene.sources.front().id);
  // As a flag it would follow the surface's frame, but a key that a file leaves out has a fixed default.
  SceneSettings settings = stored.settings;
  settings.try_emplace("colour-frame", std::vector<FieldValue>{0.0});
  apply_settings(settings, scene);
  // Keyframes refer to the views.
  add_entries(stored, View::list, scene.views, scene);
  scene.items.for_each_list([&]<class Kind>(std::vector<Kind>& items) {
    if (Kind::kind.list != Surface::kind.list) add_entries(stored, Kind::kind.list, items, scene);
  });

  identify_items(stored, scene);
  bind_keyframes(scene);
  check_hidden_items(stored, scene);

  // The file holds the count that was used. Where that is the usual one, it goes on following the opacity.
  const std::optional<int> layers = std::exchange(scene.layers, std::nullopt);
  if (layers != layer_count(scene)) scene.layers = layers;
  return scene;
}

}  // namespace isolens
