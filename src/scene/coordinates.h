// Medical positions are LPS within a scene. People may read and type them as RAS.
#pragma once

#include <string_view>

#include "scene/fields/settings.h"

namespace isolens {

bool shows_ras(const Scene& scene);
/// It is "LPS" or "RAS" for medical data, and otherwise empty.
std::string_view coordinates_name(const Scene& scene);
/// Takes a position or an offset in the world to the one that people are shown.
glm::dvec3 shown_position(const Scene& scene, const glm::dvec3& world);

/// If the settings ask for RAS and the scene is of medical data, this turns their positions from RAS to LPS,
/// which is the same as the other way round. Throws SettingError.
SceneSettings with_positions_turned(SceneSettings settings, const Scene& scene);

}  // namespace isolens
