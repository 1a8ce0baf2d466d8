#pragma once

#include <functional>
#include <future>
#include <string>

#include "gui/common/job_count.h"
#include "gui/jobs/screenshots.h"
#include "render/backend_choice.h"

namespace isolens::gui {

using SceneEdit = std::function<void(Scene&)>;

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
  /// An edit of the scene that the render thread is still working out. A newer one replaces it.
  std::future<SceneEdit> late_edit;
};

}  // namespace isolens::gui
