// Boxes that float over the window.
#pragma once

#include <imgui.h>

namespace isolens::gui {

/// A box over the picture, as high as its contents. `pivot` is the point of it that lies at `position`.
/// Always call ImGui::End afterwards.
void begin_card(const char* id, ImVec2 position, ImVec2 pivot, float width, ImGuiWindowFlags flags = 0);
/// A dialog in the middle of the window. A height of zero fits the contents. If this returns true, call
/// ImGui::EndPopup. Escape, or clearing `is_open`, closes it.
bool begin_dialog(const char* id, bool& is_open, ImVec2 size);

}  // namespace isolens::gui
