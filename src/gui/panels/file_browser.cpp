#include "gui/actions.h"
#include "gui/panel_list.h"
#include "gui/ui/file_dialog.h"

namespace isolens::gui {
namespace {

class FileBrowser {
 public:
  void operator()(Workspace& workspace) {
    if (!workspace.is_browsing) {
      dialog_.close();
    } else if (!dialog_.is_open()) {
      dialog_.show(
          {.title = "Open a volume or a scene",
           .folder = folder_beside(workspace.has_volume() ? workspace.scene.volumes.front()->source : ""),
           .takes_folders = true,
           .recent = &workspace.recent_files});
    }
    const auto chosen = dialog_.draw();
    workspace.is_browsing = dialog_.is_open();
    if (chosen) open_input(workspace, chosen->string());
  }

 private:
  FileDialog dialog_;
};

}  // namespace

Panel file_browser_panel() { return {Place::overlay, "File browser", FileBrowser()}; }

}  // namespace isolens::gui
