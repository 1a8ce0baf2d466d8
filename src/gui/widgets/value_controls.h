// A number is set by a slider and by a field to type it in. Each returns the new value when there is one.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gui/common/notices.h"
#include "gui/widgets/slider_scale.h"
#include "gui/widgets/theme.h"

namespace isolens::gui {

struct ValueControl {
  /// The name must be unique in the window.
  std::string name;
  std::string_view help;
  SliderScale scale;
  /// Whether a typed value may lie beyond the slider's ends.
  bool is_unbounded = false;
  ImU32 colour = colours::accent;
};

/// The knob keeps its place under the pointer, and with Shift moves a tenth as far.
std::optional<double> slider(const ValueControl& control, double value, float width);

/// A typed value that cannot be used gets a notice that says what the field takes.
std::optional<double> number_field(const ValueControl& control, double value, float width, Notices& notices);

/// A label, a slider and a field on one line.
std::optional<double> slider_row(const ValueControl& control, double value, Notices& notices);

}  // namespace isolens::gui
