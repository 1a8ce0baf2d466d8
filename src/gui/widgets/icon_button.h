#pragma once

#include <cstdint>
#include <string_view>

namespace isolens::gui {

enum class Icon : uint8_t { undo, redo, play, pause, step_back, step_on };

/// Draws a square button, whose id is `name`.
bool icon_button(const char* name, Icon icon, std::string_view help);

}  // namespace isolens::gui
