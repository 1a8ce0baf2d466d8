#pragma once

namespace isolens {

/// What a saved PNG holds beside its pixels.
struct PngOptions {
  static constexpr int least_dots_per_inch = 10;
  static constexpr int most_dots_per_inch = 9600;

  bool embeds_scene = true;
  /// Zero states no resolution.
  double dots_per_inch = 0;
};

}  // namespace isolens
