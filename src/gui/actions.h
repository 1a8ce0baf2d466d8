// What a key, a button or a drop can ask for.
#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <string>

#include "gui/workspace.h"

namespace isolens::gui {

/// A volume, a scene or a built-in sample. The open scene stays until the new one has loaded. Opening the
/// present volume's source with other options keeps the view, as far as it suits the new data.
void open_input(Workspace& workspace, const std::string& input, const ReadOptions& options = {});
/// Several files are the frames or the slices of one volume.
void open_dropped(Workspace& workspace, std::span<const std::string> paths);
void restore_last_view(Workspace& workspace);
void save_screenshot(Workspace& workspace);
/// Puts the `isolens render` line for `scene` on the clipboard. Each of `more_flags` follows a space.
void copy_as_command(Workspace& workspace, const Scene& scene, std::string_view more_flags = {});

enum class StandardView : uint8_t { front, side, top, isometric };
void look_from(Camera& camera, StandardView view, bool opposite);
/// To the volume's first view, in the projection that is chosen, and with the slice views fitted.
void reset_view(Scene& scene);
/// With the surfaces; or with the whole volume, while the pointer is on the slice views.
void fill_view(Workspace& workspace);
/// Takes up `colouring`, with the range of the values on what is shown.
void colour_to_fit(Workspace& workspace, const Colouring& colouring);
/// Orbits about what the picture shows at `pixel` from now on.
void recentre(Workspace& workspace, glm::ivec2 pixel);

/// Pauses, and moves on by that many frames.
void step_series(Workspace& workspace, int steps);

/// Neither does anything in the middle of a drag.
void undo(Workspace& workspace);
void redo(Workspace& workspace);
/// Call once the panels have had their turn.
void record_edits(Workspace& workspace, double now);

/// Takes in what the background has finished.
void collect_finished_work(Workspace& workspace);
bool has_unfinished_work(const Workspace& workspace);

}  // namespace isolens::gui
