#pragma once

#include <memory>
#include <optional>

#include "gui/common/notices.h"
#include "gui/jobs/studies/level_study.h"
#include "scene/scene.h"

namespace isolens::gui {

/// The field that a level is typed in, and the line that gives the level in each unit and picks the field's.
class LevelField {
 public:
  /// Returns what was entered. `findings` is null while there are none.
  std::optional<TypedLevel> draw(const Surface& surface, const LevelFindings* findings, float width,
                                 Notices& notices) const;
  void draw_units(const Surface& surface, const LevelFindings* findings);

 private:
  LevelUnit unit_ = LevelUnit::value;
};

}  // namespace isolens::gui
