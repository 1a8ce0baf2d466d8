// What a key, a button or a drop can ask for.
#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <string>

#include "gui/workspace.h"

namespace isolens::gui {

/// A file or a built-in sample. The open volume stays until the new one has loaded.
void open_input(Workspace& workspace, const std::string& input);
void open_dropped(Workspace& workspace, std::span<const std::string> paths);
void save_screenshot(Workspace& workspace);

enum class StandardView : uint8_t { front, side, top, isometric };
void look_from(Camera& camera, StandardView view, bool opposite);
/// To the volume's first view, in the projection that is chosen.
void reset_view(Scene& scene);
/// Orbits about what the picture shows at `pixel` from now on.
void recentre(Workspace& workspace, glm::ivec2 pixel);

/// Takes in what the background has finished.
void collect_finished_work(Workspace& workspace);
bool has_unfinished_work(const Workspace& workspace);

}  // namespace isolens::gui
