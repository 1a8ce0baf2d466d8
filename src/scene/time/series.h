// Moves everything in a scene that has steps in time, together.
#pragma once

#include <string>

#include "scene/scene.h"

namespace isolens {

/// The number of steps of the longest series that is shown. It is 1 if there is none.
int series_steps(const Scene& scene);
/// The step that this series is at, with the share of the way to the next.
double series_position(const Scene& scene);
/// The file's name for that step, which may be empty.
std::string series_frame_name(const Scene& scene);

/// A shorter series stays at its last step.
void show_step(Scene& scene, double position);

}  // namespace isolens
