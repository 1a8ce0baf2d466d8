#pragma once

#include <deque>
#include <functional>
#include <future>
#include <string>

#include "gui/common/job_count.h"
#include "gui/jobs/screenshots.h"
#include "render/backend_choice.h"

namespace isolens::gui {

struct Workspace;

/// What the window's thread does with an answer from the render thread. It may be empty.
using LateEdit = std::function<void(Workspace&)>;

struct BackendInfo {
  std::string name;
  std::string device;
  std::string why_not_cuda;
  /// This opens another back end of the same kind.
  BackendChoice choice;
};

/// What a panel needs to start work in the background, and the work that belongs to no one panel.
struct Jobs {
  Wake wake;
  BackendInfo backend;
  Screenshots screenshots{wake};
  /// Each job holds a token of this until its result has been taken.
  JobCount running;
  /// A panel that waits for a study sets this on each frame. A token would stay held once its section is
  /// folded.
  bool awaits_study = false;
  /// No study starts while this is set, so that the first picture has every core.
  bool holds_studies = false;
  /// The edits that the render thread is still working out, oldest first. See actions/late_edits.h.
  std::deque<std::future<LateEdit>> late_edits;
};

}  // namespace isolens::gui
