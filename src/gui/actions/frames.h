#pragma once

namespace isolens::gui {

struct Workspace;

/// Stops playback, goes so many frames on in the series, and gives the surfaces levels that suit the frame.
void go_by_frames(Workspace& workspace, int steps);

}  // namespace isolens::gui
