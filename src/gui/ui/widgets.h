// The window's small parts. Text is drawn as it is, never as a format or an id, so it may be a user's.
// Labels of controls are ids, so they may not.
#pragma once

#include <imgui.h>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/image.h"
#include "gui/ui/theme.h"

namespace isolens::gui {

void text(std::string_view content, ImU32 colour = colours::text);
void strong_text(std::string_view content, float size = text_size::body, ImU32 colour = colours::text);
/// Wraps at the right edge of the window.
void paragraph(std::string_view content, ImU32 colour = colours::text);
/// One line of the available width. The whole of a longer one is in its tooltip.
void single_line(std::string_view content, ImU32 colour = colours::text);

float text_width(std::string_view content);
/// With its middle left out if it is wider than `width`.
std::string elided(std::string_view content, float width);
/// Centred on the height of the last item, without becoming an item itself.
void text_over_item(float x, std::string_view content, ImU32 colour);

/// For the last item.
void tooltip(std::string_view content);

/// Starts a row with a label, and moves on to the column of controls.
void row_label(std::string_view label, std::string_view help = {});
/// The width of each of `count` items that share what is left of the row.
float shared_width(int count);
/// Continues the row so that an item of `width` ends at its right edge.
void align_right(float width);

/// A width of zero fits the label.
bool button(const char* label, float width = 0, std::string_view help = {});
bool primary_button(const char* label, float width = 0, std::string_view help = {});
/// Opens the popup whose id is `label` beneath itself. If this returns true, call ImGui::EndPopup.
bool begin_dropdown(const char* label, float width = 0, std::string_view help = {});
/// A row of a dropdown, with a note at its right.
bool menu_row(const char* label, std::string_view note, bool is_current = false);

/// A dropdown of `count` rows, whose texts may be a user's. Returns the row that was clicked.
std::optional<size_t> choice_list(const char* name, std::string_view shown, size_t count,
                                  const std::function<std::string(size_t)>& text_of, size_t current,
                                  float width, std::string_view help = {});
/// A word to click. `name` tells it from others of that label.
bool text_link(const char* label, std::string_view name, std::string_view help = {});
/// Returns whether it was changed.
bool checkbox(const char* label, bool& value, std::string_view help = {});
/// `hint` shows while it is empty.
void text_field(const std::string& name, std::string& content, float width, std::string_view hint);

/// One of a few choices, side by side. Returns the one that was clicked. A width of zero fills the row.
std::optional<size_t> segmented(std::span<const char* const> labels, size_t current,
                                std::string_view help = {}, float width = 0);
/// Returns whether the section is open.
bool section_header(const char* title, bool open_at_first);
/// A swatch that opens a picker. A colour with no alpha among `suggestions` is offered as transparent.
void colour_control(const char* name, Colour& colour, std::span<const Colour> suggestions,
                    std::string_view help);

/// A box over the picture, as high as its contents. `pivot` is the point of it that lies at `position`.
/// Always call ImGui::End afterwards.
void begin_card(const char* id, ImVec2 position, ImVec2 pivot, float width, ImGuiWindowFlags flags = 0);
/// A dialog in the middle of the window. A height of zero fits the contents. If this returns true, call
/// ImGui::EndPopup. Escape, or clearing `is_open`, closes it.
bool begin_dialog(const char* id, bool& is_open, ImVec2 size);

ImU32 to_imgui(Colour colour);

}  // namespace isolens::gui
