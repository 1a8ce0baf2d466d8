// Saves a picture that holds its scene, whatever the choice for other pictures, and says how to test with it.
#include <memory>
#include <utility>

#include "gui/dialogs/export_progress.h"
#include "gui/dialogs/file_dialog.h"
#include "gui/panel_list.h"

namespace isolens::gui {
namespace {

class TestSaver {
 public:
  void draw(Workspace& workspace) {
    if (std::exchange(workspace.is_saving_test, false) && !progress_.is_running()) ask(workspace);
    if (const auto path = dialog_.draw()) {
      folder_ = path->parent_path();
      ImageExport& job =
          progress_.start(workspace, workspace.scene, std::nullopt, *path, {.embeds_scene = true});
      job.announce_as("Saved a test",
                      "In CI, run “isolens test” on " + path->string() +
                          " or its folder. It fails once the data no longer gives this picture.");
    }
    progress_.draw(workspace, "Saving the test");
  }

 private:
  void ask(Workspace& workspace) {
    workspace.is_playing = false;
    dialog_.show({.title = "Save this view as a test",
                  .verb = "Save",
                  .filter = {.extensions = {".png"}, .is_saving = true},
                  .folder = folder_.empty() ? working_folder() : folder_,
                  .name = screenshot_stem(workspace.scene.volumes.front()->name) + "-test.png"});
  }

  FileDialog dialog_;
  std::filesystem::path folder_;
  ExportProgress progress_;
};

}  // namespace

Panel save_test_panel() {
  return {Place::overlay, "Save test",
          [saver = std::make_shared<TestSaver>()](Workspace& workspace) { saver->draw(workspace); }};
}

}  // namespace isolens::gui
