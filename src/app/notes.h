// What a user should be told about a result that is right, but may not be what was meant.
#pragma once

#include <vector>

#include "base/setting_error.h"
#include "render/frame.h"
#include "scene/fields/settings.h"

namespace isolens::app {

using Note = SettingMessage;
using Notes = std::vector<Note>;

/// A setting that only refines another would otherwise be ignored in silence.
Notes notes_on_idle_settings(const SceneSettings& settings, const Scene& scene);

/// Names each empty surface, and says when layers or memory ran short.
Notes notes_on_picture(const Frame& frame, const Scene& scene);

/// Says that the surface is empty, and which values the data holds.
Note note_on_empty_surface(const Scene& scene, const Surface& surface);

}  // namespace isolens::app
