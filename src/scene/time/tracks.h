// The settings that keyframes can move.
#pragma once

#include <optional>
#include <span>

#include "scene/fields/field.h"
#include "scene/scene.h"

namespace isolens {

/// How a setting gets from one keyframe's value to the next.
enum class Motion : uint8_t {
  /// It starts and stops gently, and never overshoots.
  eased,
  /// The same for its logarithm, so that a zoom feels even.
  eased_factor,
  eased_voxels,
  /// Time itself runs evenly.
  even,
  colour,
  plane,
  transfer,
  /// On the way, all that either keyframe has chosen is shown.
  residues,
  /// It changes at once, but a surface fades in or out on the way.
  visibility,
};

struct Track {
  std::string_view name;
  Motion motion = Motion::eased;
  /// Where it has either of these, that takes the place of the one in the field of its name.
  FieldAccess access{};
};

std::span<const Track> tracks();
/// Null when no track has that name.
const Track* find_track(std::string_view name);
/// The list of items or views that it belongs to, as for a field.
std::string_view list_of(const Track& track);

FieldValue track_value(const Track& track, const Scene& scene, size_t index);
/// Throws SettingError.
void set_track(const Track& track, const FieldValue& value, Scene& scene, size_t index);

/// The place of its item or view in their list, or nothing if that has gone or has no camera of its own.
std::optional<size_t> index_of(const KeyedValue& keyed, const Scene& scene);

/// Makes keyframes follow their items by id, whatever else is added or removed, and forget those that have
/// gone.
void bind_keyframes(Scene& scene);

}  // namespace isolens
