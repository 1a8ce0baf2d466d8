#pragma once

#include <optional>

#include "gui/jobs/studies/level_study.h"
#include "gui/panels/surfaces/histogram.h"
#include "scene/items/volume_rendering.h"

namespace isolens::gui {

/// Shows a transfer function over the histogram, with a knob for each point.
class TransferEditor {
 public:
  /// `usual` is the range of the volume's values that is worth showing. `findings` may be null.
  void draw(VolumeRendering& rendering, const LevelRange& usual, const LevelFindings* findings);
  /// The point that was last touched, within a function of that many.
  size_t selected(size_t count) const { return std::min(selected_, count - 1); }

 private:
  void take_input(VolumeRendering& rendering, const Axis& axis, std::optional<size_t> pointed);
  void follow_drag(VolumeRendering& rendering, const Axis& axis);

  /// The axis holds still while it is used.
  std::optional<LevelRange> held_range_;
  size_t selected_ = SIZE_MAX;
  /// With no point held, a drag moves them all.
  bool holds_point_ = false;
  Transfer at_press_;
  ImVec2 travel_;
};

}  // namespace isolens::gui
