#pragma once

namespace isolens::gui {

struct Workspace;

/// Gives the scene the settings of that moment of its movie. A keyframe that no longer suits it leaves a
/// notice.
void show_moment(Workspace& workspace, double seconds);

void store_moment(Workspace& workspace, double seconds);
/// Stores the scene a little after the last keyframe, or at the start if there is none.
void append_keyframe(Workspace& workspace);

}  // namespace isolens::gui
