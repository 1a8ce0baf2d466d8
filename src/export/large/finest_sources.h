#pragma once

#include "scene/scene.h"

namespace isolens {

/// Prepares a scene for meshes and measures, which never follow a view. A visible item of a large volume gets
/// a source of just its crop, which may well be small, or else one that is read at its finest.
Scene with_finest_sources(Scene scene);

}  // namespace isolens
