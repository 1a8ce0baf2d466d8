// Saves a picture that holds its scene, whatever the choice for other pictures, and says how to test with it.

#include "gui/dialogs/parts/export_progress.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"

namespace isolens::gui {
namespace {

class TestSaver {
 public:
  void open(Workspace& workspace) {
    if (!progress_.is_running()) ask(workspace);
  }

  void draw(Workspace& workspace) {
    if (const auto path = dialog_.draw()) {
      folder_ = path->parent_path();
      ImageExport& job =
          progress_.start(workspace, workspace.session.scene, std::nullopt, *path, {.embeds_scene = true});
      job.announce_as(
          "Saved a test",
          "In CI, run “isolens test” on " + path->string() +
              ", or on a folder of such pictures. It fails once the data no longer gives this picture.");
    }
    progress_.draw(workspace, "Saving the test");
  }

 private:
  void ask(Workspace& workspace) {
    workspace.session.is_playing = false;
    dialog_.show({.title = "Save this view as a test",
                  .verb = "Save",
                  .filter = {.extensions = {".png"}, .is_saving = true},
                  .folder = folder_,
                  .name = screenshot_stem(workspace.session.scene.first_volume()->name) + "-test.png",
                  .scene = &workspace.session.scene});
  }

  FileDialog dialog_;
  std::filesystem::path folder_;
  ExportProgress progress_;
};

}  // namespace

Panel save_test_dialog() {
  return make_dialog<TestSaver>({"Save as a test…", Command::Menu::scene, "for CI", has_stored_volumes});
}

}  // namespace isolens::gui
