// Draws the histogram that is also the level's slider.
#pragma once

#include <optional>

#include "gui/jobs/studies/level_study.h"
#include "scene/scene.h"

namespace isolens::gui {

class LevelPlot {
 public:
  struct Edit {
    /// This surface's marker is held.
    size_t surface = 0;
    std::optional<double> level;
  };

  /// Draws the plot with a marker for each surface of the selected one's volume. `findings` is null while
  /// there are none.
  std::optional<Edit> draw(const Scene& scene, size_t selected, const LevelFindings* findings);

  const std::optional<LevelRange>& zoom() const { return zoom_; }
  void reset_zoom() { zoom_.reset(); }

 private:
  void follow_wheel(const LevelRange& usual, const LevelFindings& findings);

  std::optional<LevelRange> zoom_;
  /// The held marker's place on the screen is kept apart from its level, whose rounding would swallow small
  /// moves.
  float drag_x_ = 0;
};

}  // namespace isolens::gui
