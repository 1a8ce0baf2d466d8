#pragma once

#include <vector>

#include "scene/fields/field.h"

namespace isolens {

/// The fields of the scene's colouring, and those of the one that a surface may have of its own.
std::vector<SceneField> shared_colouring_fields();
std::vector<SceneField> own_colouring_fields();

}  // namespace isolens
