// Buttons that open a list beneath themselves. Their labels are ids, so they may not be a user's text.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace isolens::gui {

/// Opens the popup whose id is `label` beneath itself. If this returns true, call ImGui::EndPopup.
bool begin_dropdown(const char* label, float width = 0, std::string_view help = {});
/// A row of a dropdown, with a note at its right.
bool menu_row(const char* label, std::string_view note, bool is_current = false);

/// A dropdown of `count` rows, whose texts may be a user's. Returns the row that was clicked.
std::optional<size_t> choice_list(const char* name, std::string_view shown, size_t count,
                                  const std::function<std::string(size_t)>& text_of, size_t current,
                                  float width, std::string_view help = {});

}  // namespace isolens::gui
