#pragma once

#include <string>

#include "scene/scene.h"

namespace isolens::gui {

/// Where an exported picture departs from the window's.
struct ExportSettings {
  int width = 0;
  int height = 0;
  int samples = 1;
  bool is_transparent = false;
  int dots_per_inch = 300;

  Scene applied_to(Scene scene) const;
  /// The pixels that a length takes in print.
  int pixels_for(double millimetres) const;
  /// Keeps the picture's shape, as far as the longest side allows.
  void set_width(int pixels);
  /// A picture with type gets its width in print, and loses the blank above and beneath its views.
  void suit_figure(const Scene& scene);
  /// Returns words such as "90 × 60 mm".
  std::string printed_size() const;
};

/// Scales the picture down until its longer side is at most `side` pixels long.
Scene preview_of(Scene scene, int side);

}  // namespace isolens::gui
