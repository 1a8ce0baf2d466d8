#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

void choose_screenshot_folder(Workspace& workspace, const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::is_directory(path, ignored) ? path : path.parent_path();
  if (const std::string problem = why_not_writable(folder); !problem.empty()) {
    workspace.chrome.notices.post(Notice::Kind::error, "screenshot",
                                  "Screenshots cannot go to " + folder.string(), problem);
    return;
  }
  workspace.jobs.screenshots.folder = folder;
  workspace.chrome.notices.post(Notice::Kind::success, "screenshot", "Screenshots now go to",
                                folder.string());
}

class ScreenshotFolder {
 public:
  void open(const Workspace& workspace) {
    dialog_.show({.title = "Choose the folder for screenshots",
                  .verb = "Choose",
                  .filter = {.extensions = {".png"}},
                  .folder = workspace.jobs.screenshots.folder,
                  .takes_folders = true,
                  .prefers_folder = true});
  }

  void draw(Workspace& workspace) {
    if (const auto path = dialog_.draw()) choose_screenshot_folder(workspace, *path);
  }

 private:
  FileDialog dialog_;
};

}  // namespace

Panel screenshot_folder_dialog() {
  return make_dialog<ScreenshotFolder>(
      {.name = "Folder for screenshots…", .menu = Command::Menu::window, .is_available = always});
}

}  // namespace isolens::gui
