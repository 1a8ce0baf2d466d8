// The histogram that is also the level's slider.
#pragma once

#include <memory>
#include <optional>

#include "gui/jobs/level_study.h"
#include "scene/scene.h"

struct ImPlotContext;

namespace isolens::gui {

class LevelPlot {
 public:
  struct Edit {
    /// The surface whose marker is held.
    size_t surface = 0;
    std::optional<double> level;
  };

  /// With a marker for each surface of the selected one's volume. `findings` is null while there are none.
  std::optional<Edit> draw(const Scene& scene, size_t selected, const LevelFindings* findings);

  const std::optional<LevelRange>& zoom() const { return zoom_; }
  void reset_zoom() { zoom_.reset(); }

 private:
  void follow_wheel(const LevelRange& usual, const LevelFindings& findings);

  std::shared_ptr<ImPlotContext> context_;
  std::optional<LevelRange> zoom_;
  /// Where the held marker is, kept apart from its level, whose rounding would swallow small moves.
  float grip_ = 0;
};

}  // namespace isolens::gui
