#include <cmath>

#include "base/os/user_folders.h"
#include "gui/actions.h"
#include "gui/dialogs/file_dialog.h"
#include "gui/panel_list.h"
#include "gui/session/last_view.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/widgets.h"
#include "io/open/file_names.h"
#include "io/samples/samples.h"

namespace isolens::gui {
namespace {

void draw_samples(Workspace& workspace) {
  for (const SampleInfo& sample : built_in_samples()) {
    const bool is_open = workspace.has_volume() && workspace.scene.volumes.front()->source == sample.name;
    if (menu_row(std::string(sample.title).c_str(), sample.name, is_open)) {
      open_input(workspace, std::string(sample.name));
    }
    tooltip(sample.description);
  }
}

void choose_screenshot_folder(Workspace& workspace, const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::is_directory(path, ignored) ? path : path.parent_path();
  if (const std::string problem = why_not_writable(folder); !problem.empty()) {
    workspace.notices.post(Notice::Kind::error, "screenshot", "Screenshots cannot go to " + folder.string(),
                           problem);
    return;
  }
  workspace.screenshots.folder = folder;
  workspace.notices.post(Notice::Kind::success, "screenshot", "Screenshots now go to", folder.string());
}

class Toolbar {
 public:
  void operator()(Workspace& workspace) {
    const float room = ImGui::GetContentRegionAvail().x - 3 * ImGui::GetStyle().ItemSpacing.x;
    const auto share = [&](float part) { return std::floor(room * part); };
    if (begin_dropdown("File", share(0.22F), "Save, export and more.")) {
      draw_file_menu(workspace);
      ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (button("Open…", share(0.25F),
               "Open a volume or a scene (Ctrl+O). You can also drop a file on the window.")) {
      workspace.is_browsing = true;
    }
    ImGui::SameLine();
    if (begin_dropdown("Samples", share(0.33F), "Volumes that are built in.")) {
      draw_samples(workspace);
      ImGui::EndPopup();
    }
    ImGui::SameLine();
    if (button("Help", ImGui::GetContentRegionAvail().x, "The mouse and the keys (H)."))
      workspace.is_showing_help = true;

    if (const auto path = folder_dialog_.draw()) choose_screenshot_folder(workspace, *path);
  }

 private:
  void draw_file_menu(Workspace& workspace) {
    ImGui::BeginDisabled(!workspace.has_volume());
    if (menu_row("Save the scene…", "Ctrl+S")) workspace.is_saving_scene = true;
    if (menu_row("Export an image or an animation…", "Ctrl+I")) workspace.is_exporting_image = true;
    if (menu_row("Export the mesh…", "Ctrl+E")) workspace.is_exporting_mesh = true;
    if (menu_row("Save as a test…", "for CI")) workspace.is_saving_test = true;
    if (menu_row("Copy as command", "Ctrl+C")) copy_as_command(workspace, workspace.scene);
    if (menu_row("Match a picture…", "")) workspace.is_choosing_target = true;
    ImGui::EndDisabled();
    ImGui::Separator();
    if (menu_row("Folder for screenshots…", "")) {
      const std::filesystem::path& folder = workspace.screenshots.folder;
      folder_dialog_.show({.title = "Choose the folder for screenshots",
                           .verb = "Choose",
                           .filter = {.extensions = {".png"}},
                           .folder = folder.empty() ? working_folder() : folder,
                           .takes_folders = true});
    }
    ImGui::BeginDisabled(!path_exists(earlier_view_file(os::state_folder())));
    if (menu_row("Restore the last run's view", "")) restore_last_view(workspace);
    ImGui::EndDisabled();
  }

  FileDialog folder_dialog_;
};

}  // namespace

Panel toolbar_panel() { return {Place::header, "Toolbar", Toolbar()}; }

}  // namespace isolens::gui
