// Rows of buttons, switches and fields. Their labels are ids, so they may not be a user's text.
#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/image.h"
#include "gui/widgets/text_items.h"

namespace isolens::gui {

/// Starts a line of text with a label, and moves on to the column of controls.
void row_label(std::string_view label, std::string_view help = {});
/// The same for a row of controls, whose text sits lower than a line of text does.
void start_row(std::string_view label, std::string_view help = {});
/// The width that is left of the row.
float rest_of_row();
/// The width of each of `count` items that share what is left of the row.
float shared_width(int count);
/// Continues the row so that an item of `width` ends at its right edge.
void align_right(float width);
/// Scrolls down to show all from `top` to the cursor, or as much of its start as fits.
void bring_into_view(float top);

/// A width of zero fits the label.
bool button(const char* label, float width = 0, std::string_view help = {});
bool primary_button(const char* label, float width = 0, std::string_view help = {});
/// A button that is lit while `is_on`.
inline bool toggle_button(const char* label, bool is_on, float width, std::string_view help) {
  return (is_on ? primary_button : button)(label, width, help);
}
/// Draws an arrowhead at the right end of the last item.
void draw_chevron(float inset, bool points_down, ImU32 colour);
/// Draws a word to click. `name` tells it from others with that label.
bool text_link(const char* label, std::string_view name, std::string_view help = {});
/// Returns whether it was changed.
bool checkbox(const char* label, bool& value, std::string_view help = {});
/// `hint` shows while it is empty.
void text_field(const std::string& name, std::string& content, float width, std::string_view hint);

/// Draws a few choices side by side, and returns the one that was clicked. A width of zero fills the row.
std::optional<size_t> segmented(std::span<const char* const> labels, size_t current,
                                std::string_view help = {}, float width = 0);
/// Returns whether the section is open.
bool section_header(const char* title, bool open_at_first);
/// Whether the last item is held, or has just been let go. In a slow frame the last move and the release
/// arrive together.
bool is_item_gripped();

ImU32 to_imgui(Colour colour);

}  // namespace isolens::gui
