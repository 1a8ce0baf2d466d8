#pragma once

#include <future>
#include <optional>
#include <string>

#include "gui/common/job_count.h"
#include "gui/jobs/studies/study.h"
#include "gui/picture/render_worker.h"

namespace isolens::gui {

/// Returns all of a scene that a surface's measures depend on, beside the voxels.
Scene measured_part(const Scene& scene, size_t index);

/// Keeps one surface's measures in step with the scene, one request at a time. It costs nothing unless asked.
class LiveMeasures {
 public:
  struct Reading {
    /// There is no summary before the first has arrived, or after a failure.
    std::optional<SurfaceSummary> summary;
    std::string error;
  };

  /// Does nothing while a request is under way, or if the surface is as it was. `token` is held meanwhile.
  void request(const Scene& scene, size_t surface, RenderWorker& worker, JobToken token);
  /// Returns the latest reading that has arrived.
  const Reading& reading();
  bool is_current(const Scene& scene, size_t surface) const;

 private:
  /// What the measures depend on. It must not keep a closed volume in memory.
  struct Subject {
    Subject(const Scene& scene, size_t index);
    bool operator==(const Subject&) const = default;

    VolumeVersion voxels;
    Scene rest;
  };

  std::optional<Subject> requested_;
  std::future<SurfaceSummary> pending_;
  Reading reading_;
};

}  // namespace isolens::gui
