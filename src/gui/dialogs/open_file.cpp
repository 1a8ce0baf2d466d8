#include "gui/actions/opening.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

class OpenFile {
 public:
  void open(Workspace& workspace) {
    request_count_ = workspace.files.request_count;
    dialog_.show({.title = "Open a volume or a scene",
                  .folder = folder_beside(
                      workspace.session.has_volume() ? workspace.session.scene.first_volume()->source : ""),
                  .takes_folders = true,
                  .recent = &workspace.files.recent});
  }

  void draw(Workspace& workspace) {
    // A file that is dropped on the window meanwhile answers the question.
    if (workspace.files.request_count != request_count_) dialog_.close();
    if (const auto chosen = dialog_.draw()) open_input(workspace, chosen->string());
  }

 private:
  FileDialog dialog_;
  int request_count_ = 0;
};

}  // namespace

Panel open_file_dialog() { return make_dialog<OpenFile>({.name = "Open…", .is_available = always}); }

}  // namespace isolens::gui
