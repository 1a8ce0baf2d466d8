#pragma once

#include <deque>
#include <vector>

#include "fit/live_surface.h"

namespace isolens::fit {

/// A scene's first surface at several resolutions, coarsest first.
class Pyramid {
 public:
  Pyramid(kernels::Backend& backend, const Scene& scene);

  /// The coarsest that keeps most of the surface at this level, since averaging erases thin parts.
  /// Leaves that one's mesh at the level.
  size_t resolution_for(double level);

  size_t finest() const { return scenes_.size() - 1; }
  const Scene& scene(size_t resolution) const { return scenes_[resolution]; }
  const LiveSurface& surface(size_t resolution) const { return surfaces_[resolution]; }

 private:
  std::vector<Scene> scenes_;
  std::deque<LiveSurface> surfaces_;
};

}  // namespace isolens::fit
