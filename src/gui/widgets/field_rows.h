// Rows for a scene's fields, which take their limits and their help from the field of that name.
#pragma once

#include <string>
#include <string_view>

#include "gui/common/notices.h"

namespace isolens::gui {

/// Starts a row of controls with a label, whose tooltip is the help of `field`.
void start_field_row(std::string_view label, std::string_view field);

void field_checkbox(const char* label, std::string_view field, bool& value);
/// `most` ends the slider before the field's own limit, unless it is zero.
void field_slider(const char* label, std::string_view field, double& value, Notices& notices,
                  double most = 0);
/// A field to type a text of the scene in.
void scene_text_field(const std::string& name, std::string& content, float width, std::string_view hint);

}  // namespace isolens::gui
