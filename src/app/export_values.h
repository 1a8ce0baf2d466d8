// The settings of an export, which are no part of a scene. Each front end checks their values here, and each
// function throws SettingError.
#pragma once

#include <string_view>

#include "scene/fields/field.h"

namespace isolens::app {

int to_smoothing_passes(const FieldValue& value);
double to_kept_share(const FieldValue& value);
double to_mesh_scale(const FieldValue& value);
double to_dots_per_inch(const FieldValue& value);
double to_pictures_per_second(const FieldValue& value);
/// `setting` names the kind of animation, such as "turntable".
int to_picture_count(std::string_view setting, const FieldValue& value);

}  // namespace isolens::app
