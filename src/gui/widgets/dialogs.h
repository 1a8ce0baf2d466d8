// Boxes that float over the window.
#pragma once

#include <imgui.h>

#include <cstdint>

namespace isolens::gui {

/// A box over the picture, as high as its contents. `pivot` is the point of it that lies at `position`.
/// Always call ImGui::End afterwards.
void begin_card(const char* id, ImVec2 position, ImVec2 pivot, float width, ImGuiWindowFlags flags = 0);
/// A dialog in the middle of the window. A height of zero fits the contents. If this returns true, call
/// ImGui::EndPopup. Escape, or clearing `is_open`, closes it.
bool begin_dialog(const char* id, bool& is_open, ImVec2 size);

/// The width of a button in a dialog's last row.
inline constexpr float answer_width = 88;
/// The width that two such buttons take side by side.
float width_of_answers();

enum class Answer : uint8_t { none, cancel, accept };

/// Ends the row with Cancel and a button labelled `verb`, which is disabled unless `is_possible`.
Answer draw_answers(const char* verb, bool is_possible = true);

}  // namespace isolens::gui
