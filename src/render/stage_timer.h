#pragma once

#include <cstdint>

#include "kernels/backend.h"
#include "render/frame.h"

namespace isolens {

/// Times the stages on the back end, and counts how often each has run.
class StageTimer {
 public:
  enum Mark : uint8_t { before_extract, before_raster, before_shade, after_shade };

  explicit StageTimer(kernels::Backend& backend) : backend_(backend) {}

  /// Queues a mark among the work.
  void mark(Mark place) { backend_.mark_time(place); }

  void start_picture();
  /// Call these two once the work and its marks have finished.
  void note_extraction();
  void note_band(bool was_rasterized);

  /// How long each stage took when it last ran.
  const PerStage<double>& milliseconds() const { return milliseconds_; }
  /// How long all stages together have taken for this picture.
  double spent_milliseconds() const { return spent_milliseconds_; }
  const PerStage<uint64_t>& runs() const { return runs_; }

 private:
  kernels::Backend& backend_;
  PerStage<double> milliseconds_;
  PerStage<uint64_t> runs_;
  PerStage<bool> has_run_for_picture_;
  double spent_milliseconds_ = 0;
};

}  // namespace isolens
