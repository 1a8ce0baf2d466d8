// What the window starts with, beyond `make_scene`. Each is an ordinary setting, which flags can state.
#pragma once

#include "scene/scene.h"

namespace isolens {

/// Takes a scene that `make_scene` has just made.
void apply_window_defaults(Scene& scene);

/// Turns the camera on the subject, with room for other levels. It leaves a view alone that is nearly right,
/// or whose subject may move.
void frame_subject(Scene& scene);

/// Calls `make_scene`, and then the two functions above.
Scene make_window_scene(std::shared_ptr<const Volume> volume);

}  // namespace isolens
