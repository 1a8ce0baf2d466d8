#pragma once

namespace isolens::gui {

/// Maps a slider's travel, from 0 to 1, to values.
struct SliderScale {
  double min = 0;
  double max = 1;
  /// When above zero, the scale is linear this near to zero and logarithmic beyond.
  double knee = 0;
  bool whole_numbers = false;

  /// The position is clamped to the travel.
  double position_of(double value) const;
  /// The value is rounded to the digits that a pixel of travel can tell apart. The ends give `min` and `max`
  /// exactly.
  double value_at(double position) const;
};

}  // namespace isolens::gui
