#include "base/os/native_dialog.h"
#include "gui/actions/opening.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

class OpenFile {
 public:
  explicit OpenFile(bool prefers_folder = false) : prefers_folder_(prefers_folder) {}

  void open(Workspace& workspace) {
    request_count_ = workspace.files.request_count;
    dialog_.show({.title = prefers_folder_ ? "Open a folder as a volume" : "Open a volume or a scene",
                  .folder = folder_beside(
                      workspace.session.has_volume() ? workspace.session.scene.first_volume()->source : ""),
                  .takes_folders = true,
                  .prefers_folder = prefers_folder_,
                  .recent = &workspace.files.recent});
  }

  void draw(Workspace& workspace) {
    // A file that is dropped on the window meanwhile answers the question.
    if (workspace.files.request_count != request_count_) dialog_.close();
    if (const auto chosen = dialog_.draw()) open_input(workspace, chosen->string());
  }

 private:
  bool prefers_folder_;
  FileDialog dialog_;
  int request_count_ = 0;
};

}  // namespace

Panel open_file_dialog() { return make_dialog<OpenFile>({.name = "Open…", .is_available = always}); }

/// isolens's own dialog opens folders too.
Panel open_folder_dialog() {
  if (!os::has_native_file_dialog()) return {Place::nowhere, "Open a folder…"};
  return make_dialog({.name = "Open a folder…", .menu = Command::Menu::scene, .is_available = always},
                     std::make_shared<OpenFile>(true));
}

}  // namespace isolens::gui
