#include <list>

#include "app/files.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

class SceneSaver {
 public:
  void open(Workspace& workspace) {
    // What is saved is the frame that was up when it was asked for.
    workspace.session.is_playing = false;
    if (!dialog_.is_open()) ask(workspace.session.scene);
  }

  void draw(Workspace& workspace) {
    if (const auto path = dialog_.draw()) {
      last_path_ = *path;
      last_source_ = workspace.session.scene.first_volume()->source;
      token_ = workspace.jobs.running.start();
      // Hashing a large volume takes a while.
      jobs_.emplace_back(
          [file = *path, scene = workspace.session.scene] {
            app::save_scene(scene, file);
            return file.string();
          },
          workspace.jobs.wake);
    }
    for (; !jobs_.empty() && jobs_.front().is_done(); jobs_.pop_front()) {
      try {
        workspace.chrome.notices.post(Notice::Kind::success, "scene", "Saved the scene",
                                      jobs_.front().take());
      } catch (const std::exception& error) {
        workspace.chrome.notices.post(Notice::Kind::error, "scene", "The scene was not saved",
                                      cause_of(error));
      }
    }
    if (jobs_.empty()) token_.reset();
  }

 private:
  void ask(const Scene& scene) {
    const Volume& volume = *scene.first_volume();
    const bool is_again = volume.source == last_source_;
    dialog_.show(
        {.title = "Save the scene",
         .verb = "Save",
         .filter = {.extensions = {".json"}, .is_saving = true},
         .folder = is_again ? last_path_.parent_path() : folder_beside(volume.source),
         .name = is_again ? last_path_.filename().string() : screenshot_stem(volume.name) + "-scene.json",
         .scene = &scene});
  }

  FileDialog dialog_;
  std::filesystem::path last_path_;
  std::string last_source_;
  std::list<BackgroundJob<std::string>> jobs_;
  JobToken token_;
};

}  // namespace

Panel save_scene_dialog() {
  return make_dialog<SceneSaver>({"Save the scene…", Command::Menu::scene, "Ctrl+S", has_stored_volumes});
}

}  // namespace isolens::gui
