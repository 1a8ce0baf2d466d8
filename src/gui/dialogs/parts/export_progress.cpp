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
  return job_.emplace(workspace.picture.worker(), std::move(scene), animation, path, options);
}

void ExportProgress::draw(Workspace& workspace, const char* title) {
  if (job_ && job_->report(workspace.chrome.notices)) {
    job_.reset();
    token_.reset();
  }
  bool is_wanted = job_.has_value();
  if (!begin_dialog(title, is_wanted, {px(400), 0})) return;
  ImGui::AlignTextToFramePadding();
  // The band of rows that is being drawn must finish first.
  text(is_cancelled_ ? "Cancelling…" : std::string(title) + "…");
  align_right(px(72));
  if ((button("Cancel", px(72)) || !is_wanted) && job_) {
    job_->cancel();
    is_cancelled_ = true;
  }
  progress_bar(workspace, job_ ? job_->fraction() : 1);
  ImGui::EndPopup();
}

}  // namespace isolens::gui
