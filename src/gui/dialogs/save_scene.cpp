#include <list>

#include "gui/dialogs/file_dialog.h"
#include "gui/panel_list.h"
#include "gui/workspace.h"
#include "io/scene/scene_file.h"

namespace isolens::gui {
namespace {

class SceneSaver {
 public:
  void draw(Workspace& workspace) {
    if (std::exchange(workspace.is_saving_scene, false) && !dialog_.is_open())
      ask(*workspace.scene.volumes.front());
    if (const auto path = dialog_.draw()) {
      last_path_ = *path;
      last_source_ = workspace.scene.volumes.front()->source;
      token_ = workspace.jobs.start();
      // Hashing a large volume takes a while.
      jobs_.emplace_back(
          [file = *path, scene = workspace.scene] {
            write_scene_file(file, scene);
            return file.string();
          },
          workspace.wake);
    }
    for (; !jobs_.empty() && jobs_.front().is_done(); jobs_.pop_front()) {
      try {
        workspace.notices.post(Notice::Kind::success, "scene", "Saved the scene", jobs_.front().take());
      } catch (const std::exception& error) {
        workspace.notices.post(Notice::Kind::error, "scene", "The scene was not saved", cause_of(error));
      }
    }
    if (jobs_.empty()) token_.reset();
  }

 private:
  void ask(const Volume& volume) {
    const bool is_again = volume.source == last_source_;
    dialog_.show(
        {.title = "Save the scene",
         .verb = "Save",
         .filter = {.extensions = {".json"}, .is_saving = true},
         .folder = is_again ? last_path_.parent_path() : folder_beside(volume.source),
         .name = is_again ? last_path_.filename().string() : screenshot_stem(volume.name) + "-scene.json"});
  }

  FileDialog dialog_;
  std::filesystem::path last_path_;
  std::string last_source_;
  std::list<BackgroundJob<std::string>> jobs_;
  JobToken token_;
};

}  // namespace

Panel save_scene_panel() {
  return {Place::overlay, "Save scene",
          [saver = std::make_shared<SceneSaver>()](Workspace& workspace) { saver->draw(workspace); }};
}

}  // namespace isolens::gui
