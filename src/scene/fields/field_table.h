// Every field of a scene: those of each kind of item, of the scene as a whole, and of a view.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "scene/fields/field.h"
#include "scene/scene.h"

namespace isolens {

/// In the order in which help lists them.
std::span<const SceneField> scene_fields();
/// The same, in an order in which they can be applied.
std::span<const SceneField* const> fields_by_stage();

/// Null when no field has that name.
const SceneField* find_scene_field(std::string_view name);
/// The name must be that of a field.
const SceneField& scene_field(std::string_view name);

/// A setting of surfaces, of volume renderings or of a repeated kind is given once for all, or once for each.
/// Any other changes the first item or view of its list.
inline bool is_per_surface(const SceneField& field) { return field.list == Surface::kind.list; }
inline bool is_per_rendering(const SceneField& field) { return field.list == VolumeRendering::kind.list; }

inline bool is_per_item(const SceneField& field) {
  return is_per_surface(field) || is_per_rendering(field) || field.is_repeated;
}

/// How many items or views a list holds. The scene as a whole, whose list has no name, counts as one.
size_t list_size(const Scene& scene, std::string_view list);

/// The field's value for one item or view, and none if there is no such item.
FieldValue field_value(const SceneField& field, const Scene& scene, size_t index = 0);
/// Whether that value differs from the one that a new item or view has.
bool is_changed(const SceneField& field, const Scene& scene, size_t index = 0);

}  // namespace isolens
