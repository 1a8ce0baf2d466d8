#include "gui/widgets/field_rows.h"

#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "scene/fields/field_access.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {

void start_field_row(std::string_view label, std::string_view field) {
  start_row(label, scene_field(field).help);
}

void field_checkbox(const char* label, std::string_view field, bool& value) {
  checkbox(label, value, scene_field(field).help);
}

void field_slider(const char* label, std::string_view field, double& value, Notices& notices, double most) {
  const SceneField& row = scene_field(field);
  const ValueControl control{
      label, row.help, {.min = row.min, .max = most > 0 ? std::max(most, value) : row.max}};
  value = slider_row(control, value, notices).value_or(value);
}

void scene_text_field(const std::string& name, std::string& content, float width, std::string_view hint) {
  std::string typed = content;
  text_field(name, typed, width, hint);
  if (typed.size() <= longest_text) content = std::move(typed);
}

}  // namespace isolens::gui
