// What the Isosurface section knows of a volume's values. All of it is worked out in the background.
#pragma once

#include <optional>
#include <vector>

#include "volume/levels/level_profile.h"
#include "volume/levels/typed_level.h"

namespace isolens::gui {

/// The findings describe one frame, except the survey and the range, which hold still while a series plays.
struct LevelFindings {
  Survey survey;
  LevelRange range;
  int frame = -1;
  LevelProfile profile;
  Spread spread;
  std::vector<SuggestedLevel> suggested;
  /// The range that is zoomed to, if there is one, and its profile.
  std::optional<LevelRange> zoom;
  LevelProfile zoomed_profile;

  /// Converts a level to another unit. Shares are read from the histogram, so they are good to about a bin.
  std::optional<double> level_as(LevelUnit unit, double level, Inside inside) const;
};

struct LevelQuestion {
  int frame = 0;
  std::optional<LevelRange> zoom;

  bool operator==(const LevelQuestion&) const = default;
};

/// The work of a Study.
LevelFindings study_levels(const Volume& volume, const LevelQuestion& question, const LevelFindings* earlier,
                           Progress& progress);

}  // namespace isolens::gui
