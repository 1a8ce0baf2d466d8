#pragma once

#include <future>
#include <vector>

#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/state/preferences.h"
#include "gui/viewer.h"
#include "gui/widgets/ui_report.h"
#include "gui/window/window.h"
#include "gui/workspace.h"

namespace isolens::gui {

/// Owns everything that exists only while a viewer's window is open, and runs its frames.
class OpenWindow {
 public:
  /// Starts to open `input`, or shows `scene` if that is null.
  OpenWindow(const ViewerInput* input, Scene scene, const ViewerOptions& options, EditQueue& edits);
  OpenWindow(const OpenWindow&) = delete;
  OpenWindow& operator=(const OpenWindow&) = delete;
  ~OpenWindow();

  /// Sleeps at most `seconds`. Returns false once the user has closed the window.
  bool step(double seconds);

 private:
  bool wait_for_frame(double seconds);
  void fall_back_to_cpu();
  void fit_first_view();
  void take_in_background_work();
  void draw_frame();
  void report_state();

  // The members are destroyed from the last to the first, and each needs those above it until then. In
  // particular, the picture's worker must finish the screenshots before `jobs_` waits for them.
  EditQueue& edits_;
  Desktop desktop_;
  Wake wake_;
  std::future<OpenedBackend> opening_backend_;
  std::unique_ptr<Files> files_;
  Preferences preferences_;
  Window window_;
  OpenedBackend backend_;
  Session session_;
  Chrome chrome_;
  Jobs jobs_;
  LivePicture picture_;
  Workspace workspace_;
  std::vector<Panel> panels_;
  UiReport report_;
  /// It is set until the first scene has been framed as `--fit` asks.
  std::optional<SceneSettings> settings_to_fit_with_;
  /// This is the scene's revision when it was last looked at.
  uint64_t revision_ = 0;
  double tooltip_time_ = RedrawSchedule::never;
};

}  // namespace isolens::gui
