#include "render/stage_timer.h"

#include <utility>

namespace isolens {

void StageTimer::start_picture() {
  has_run_for_picture_ = {};
  spent_milliseconds_ = 0;
}

void StageTimer::note_extraction() {
  milliseconds_.extract = backend_.milliseconds_between(before_extract, before_raster);
  ++runs_.extract;
}

void StageTimer::note_band(bool was_rasterized) {
  const auto add = [&](bool& has_run, uint64_t& runs, double& milliseconds, Mark from, Mark to) {
    if (!std::exchange(has_run, true)) {
      ++runs;
      milliseconds = 0;
    }
    milliseconds += backend_.milliseconds_between(from, to);
  };
  if (was_rasterized)
    add(has_run_for_picture_.raster, runs_.raster, milliseconds_.raster, before_raster, before_shade);
  add(has_run_for_picture_.shade, runs_.shade, milliseconds_.shade, before_shade, after_shade);
  spent_milliseconds_ += backend_.milliseconds_between(before_extract, after_shade);
}

}  // namespace isolens
