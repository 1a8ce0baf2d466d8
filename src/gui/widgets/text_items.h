// Text is drawn as it is, never as a format or an id, so it may be a user's.
#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "gui/widgets/theme.h"

namespace isolens::gui {

void text(std::string_view content, ImU32 colour = colours::text);
void strong_text(std::string_view content, float size = text_size::body, ImU32 colour = colours::text);
/// Wraps at the right edge of the window.
void paragraph(std::string_view content, ImU32 colour = colours::text);
/// Shortens the text to one line of the available width. The whole of a longer one is in its tooltip.
void single_line(std::string_view content, ImU32 colour = colours::text);

float text_width(std::string_view content);
/// Leaves out the middle of a text that is wider than `width`.
std::string elided(std::string_view content, float width);
/// Draws text centred on the height of the last item, without becoming an item itself.
void text_over_item(float x, std::string_view content, ImU32 colour);

/// Gives the last item a tooltip.
void tooltip(std::string_view content);

}  // namespace isolens::gui
