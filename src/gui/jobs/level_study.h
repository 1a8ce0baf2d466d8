// What the Isosurface section knows of a volume's values. All of it is worked out in the background.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "gui/jobs/background_job.h"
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

class LevelStudy {
 public:
  /// Call it on each frame. With no `frame`, whichever was last studied will do.
  void follow(const std::shared_ptr<const Volume>& volume, std::optional<int> frame,
              const std::optional<LevelRange>& zoom, const Wake& wake);

  /// The findings may be of an earlier frame or zoom of the volume. They are null until there are any.
  const LevelFindings* findings() const { return findings_.get(); }
  bool is_of(const std::shared_ptr<const Volume>& volume) const { return volume_.lock() == volume; }
  bool is_busy() const { return job_ != nullptr; }
  /// Says why there will be no findings, or is empty.
  const std::string& failure() const { return failure_; }

 private:
  std::weak_ptr<const Volume> volume_;
  std::shared_ptr<const LevelFindings> findings_;
  std::shared_ptr<StoppableJob<LevelFindings>> job_;
  std::string failure_;
};

}  // namespace isolens::gui
