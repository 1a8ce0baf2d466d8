// The parts of a row in a list of surfaces or labels.
#pragma once

#include <imgui.h>
#include <string>
#include <string_view>

namespace isolens::gui {

inline constexpr float row_height = 22;

/// Draws nothing, and returns whether it was clicked. Its id is `name`.
bool row_part(const std::string& name, float width, std::string_view help);

ImVec2 item_centre();

// These draw over the last item.
void draw_eye(bool is_open);
void draw_cross();
void draw_pencil();

}  // namespace isolens::gui
