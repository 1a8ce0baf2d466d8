// The scene fields that do more than store one member.
#pragma once

#include "scene/fields/scene_fields.h"

namespace isolens::field_setters {

using Values = std::span<const std::string>;

/// The list replaces the scene's surfaces. Those that are not plain numbers wait for `resolve_level`.
void set_levels(const SceneField& field, Values values, Scene& scene);
void resolve_level(std::string_view text, Scene& scene, size_t surface, bool keeps_inside);
void set_surface_volumes(const SceneField& field, Values values, Scene& scene);
void set_frame(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface);
void set_crop(const SceneField& field, std::string_view text, const Volume* volume, Surface& surface);
FieldValue crop_value(const SceneField& field, const Scene& scene, size_t surface);
void set_clip(const SceneField& field, Values values, Scene& scene);
FieldValue clip_value(const SceneField& field, const Scene& scene, size_t surface);
void set_size(const SceneField& field, Values values, Scene& scene);
FieldValue size_value(const SceneField& field, const Scene& scene, size_t surface);
void set_layers(const SceneField& field, Values values, Scene& scene);
FieldValue layers_value(const SceneField& field, const Scene& scene, size_t surface);
void set_look(const SceneField& field, Values values, Scene& scene);
void set_colour_volume(const SceneField& field, Values values, Scene& scene);
void set_colour_frame(const SceneField& field, Values values, Scene& scene);
/// Also fits the range and the map to the values.
void set_colour_by(const SceneField& field, Values values, Scene& scene);
void set_slice_volume(const SceneField& field, Values values, Scene& scene);
void set_slice_cursor(const SceneField& field, Values values, Scene& scene);
void set_slice_pan(const SceneField& field, Values values, Scene& scene);
void set_ruler(const SceneField& field, Values values, Scene& scene);
FieldValue ruler_value(const SceneField& field, const Scene& scene, size_t surface);

}  // namespace isolens::field_setters
