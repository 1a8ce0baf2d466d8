// Saves a picture that holds its scene, whatever the choice for other pictures, and says how to test with it.

#include <fmt/format.h>

#include <algorithm>

#include "gui/dialogs/parts/export_progress.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "scene/time/series.h"

namespace isolens::gui {
namespace {

std::string how_to_run(const std::filesystem::path& path) {
  return "In CI, run “isolens test” on " + path.string() +
         ", or on a folder of such pictures. It fails once the data no longer gives this picture.";
}

/// A test that cannot fail is worse than none, so its blind spots are named.
std::string what_it_misses(const Workspace& workspace) {
  std::string text;
  const auto& shown = workspace.picture.shown();
  if (shown && shown->has_exact_counts() && shown->vertices == 0 &&
      std::ranges::any_of(shown->scene.surfaces(), &Surface::visible) &&
      std::ranges::none_of(shown->scene.renderings(), &VolumeRendering::visible))
    text += " No surface is in this picture, so most changes would pass.";
  if (const int steps = series_steps(workspace.session.scene); steps > 1) {
    text += fmt::format(
        " It checks only this one of the {} frames. To check all, export the frames as numbered PNGs "
        "(Ctrl+I), each of which is a test.",
        steps);
  }
  return text;
}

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
      job.announce_as("Saved a test", how_to_run(*path) + what_it_misses(workspace));
    }
    progress_.draw(workspace, "Saving the test");
  }

 private:
  void ask(Workspace& workspace) {
    workspace.session.is_playing = false;
    dialog_.show({.title = series_steps(workspace.session.scene) > 1 ? "Save this one frame as a test"
                                                                     : "Save this view as a test",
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
