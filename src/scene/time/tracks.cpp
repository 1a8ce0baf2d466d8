#include "scene/time/tracks.h"

#include <algorithm>
#include <utility>

#include "scene/fields/field_access.h"
#include "scene/fields/field_table.h"
#include "scene/time/series.h"

namespace isolens {
namespace {

/// Views, and the scene as a whole, have none.
std::vector<ItemId> ids_in(const Scene& scene, std::string_view list) {
  std::vector<ItemId> ids;
  scene.items.for_each_list([&]<class Kind>(const std::vector<Kind>& items) {
    for (size_t index = 0; Kind::kind.list == list && index < items.size(); ++index)
      ids.push_back(items[index].id);
  });
  return ids;
}

FieldValue get_step(const Scene& scene, size_t /*index*/) { return series_position(scene); }

/// A keyframe's words have no spaces.
FieldValue get_keyed_residues(const Scene& scene, size_t index) {
  FieldValue value = field_value(scene_field("residue"), scene, index);
  if (auto* const text = std::get_if<std::string>(&value)) std::erase(*text, ' ');
  return value;
}

/// Choosing residues turns the camera to them, but in a movie the camera has its own keys.
void set_keyed_residues(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const Camera camera = scene.camera();
  field.access.set(field, value, scene, index);
  scene.camera() = camera;
}

/// Its field also holds the opacities of single labels, which do not move.
constexpr FieldAccess opacity_of_whole_map = member<&LabelMap::opacity>;

}  // namespace

std::span<const Track> tracks() {
  using enum Motion;
  // Visibility comes last, since it scales the opacity that has been set.
  static constexpr auto all =
      std::to_array<Track>({{"azimuth"},
                            {"elevation"},
                            {"roll"},
                            {"zoom", eased_factor},
                            {"pan"},
                            {"field-of-view"},
                            {"step", even, {.get = get_step}},
                            {"level"},
                            {"colour", colour},
                            {"opacity"},
                            {"label-opacity", eased, opacity_of_whole_map},
                            {"clip", plane},
                            {"crop", eased_voxels},
                            {"rendered-crop", eased_voxels},
                            {"label-crop", eased_voxels},
                            {"transfer", transfer},
                            {"colour-range"},
                            {"slice-cursor", eased_voxels},
                            {"slice-window"},
                            {"light-turn"},
                            {"brightness"},
                            {"residue", residues, {set_keyed_residues, get_keyed_residues}},
                            {"visible", visibility}});
  return all;
}

const Track* find_track(std::string_view name) {
  const auto found = std::ranges::find(tracks(), name, &Track::name);
  return found == tracks().end() ? nullptr : &*found;
}

std::string_view list_of(const Track& track) { return scene_field(track.name).list; }

FieldValue track_value(const Track& track, const Scene& scene, size_t index) {
  if (track.access.get != nullptr) return track.access.get(scene, index);
  return field_value(scene_field(track.name), scene, index);
}

void set_track(const Track& track, const FieldValue& value, Scene& scene, size_t index) {
  const SceneField& field = scene_field(track.name);
  (track.access.set != nullptr ? track.access : field.access).set(field, value, scene, index);
}

std::optional<size_t> index_of(const KeyedValue& keyed, const Scene& scene) {
  const std::string_view list = list_of(*find_track(keyed.track));
  size_t index = keyed.index;
  if (keyed.item != ItemId::none) {
    const std::vector<ItemId> ids = ids_in(scene, list);
    index = std::ranges::find(ids, keyed.item) - ids.begin();
  }
  const bool is_there =
      index < list_size(scene, list) && (list != View::list || index == 0 || !scene.views[index].link);
  return is_there ? std::optional(index) : std::nullopt;
}

void bind_keyframes(Scene& scene) {
  for (Keyframe& keyframe : scene.keyframes()) {
    std::erase_if(keyframe.values, [&](const KeyedValue& keyed) { return !index_of(keyed, scene); });
    for (KeyedValue& keyed : keyframe.values) {
      const std::vector<ItemId> ids = ids_in(scene, list_of(*find_track(keyed.track)));
      if (keyed.item == ItemId::none && !ids.empty()) keyed.item = ids[std::exchange(keyed.index, 0)];
    }
  }
}

}  // namespace isolens
