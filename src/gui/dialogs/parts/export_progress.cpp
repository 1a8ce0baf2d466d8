#include "gui/dialogs/parts/export_progress.h"

#include <utility>

#include "gui/widgets/dialogs.h"
#include "gui/widgets/widgets.h"
#include "gui/window/progress_card.h"

namespace isolens::gui {

ImageExport& ExportProgress::start(Workspace& workspace, Scene scene,
                                   const std::optional<Animation>& animation,
                                   const std::filesystem::path& path, const PngOptions& options) {
  is_cancelled_ = false;
  token_ = workspace.jobs.running.start();
  return job_.emplace(workspace.jobs.backend.choice, std::move(scene), animation, path, options);
}

void ExportProgress::draw(Workspace& workspace, const char* title) {
  if (job_ && job_->report(workspace.chrome.notices)) {
    job_.reset();
    token_.reset();
  }
  // The band of rows that is being drawn must finish first.
  if (!job_ || !progress_card(workspace, title, is_cancelled_ ? "Cancelling…" : std::string(title) + "…",
                              job_->fraction(), 48))
    return;
  job_->cancel();
  is_cancelled_ = true;
}

}  // namespace isolens::gui
