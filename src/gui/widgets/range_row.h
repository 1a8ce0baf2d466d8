#pragma once

#include <array>

#include "gui/widgets/value_controls.h"

namespace isolens::gui {

struct MovedEnd {
  /// The side is 0 for the low end, and 1 for the high one.
  int side;
  double value;
};

/// A short label, a field for each end, and between them a slider with two knobs. The fields are called
/// "NAME from" and "NAME to".
std::optional<MovedEnd> range_row(std::string_view label, const ValueControl& control,
                                  std::array<double, 2> ends, Notices& notices);

}  // namespace isolens::gui
