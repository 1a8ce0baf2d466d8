// Opens what the user picks, and then offers the files that are numbered like it.
#include <algorithm>

#include "gui/actions.h"
#include "gui/dialogs/file_dialog.h"
#include "gui/panel_list.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "io/open/read_flags.h"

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
    if (workspace.scene.volumes.size() == 1 && !workspace.loader.status()) offer_series(workspace);
  }

 private:
  void offer_series(Workspace& workspace) {
    const Volume& volume = *workspace.scene.volumes.front();
    const auto choice = std::ranges::find(volume.read_choices, "sequence", &ReadChoice::flag);
    if (choice == volume.read_choices.end() || choice->alternatives.back().value != "all") return;
    if (choice->chosen != 0) answered_for_ = volume.source;
    if (answered_for_ == volume.source) return;

    const Area area = viewport_area();
    begin_card("series", {area.corner.x + area.size.x - px(16), px(16)}, {1, 0}, px(292));
    text("Other files are numbered like this one.", colours::muted);
    const float width = shared_width(3);
    const bool is_accepted = primary_button("Open as a series", 2 * width);
    ImGui::SameLine();
    if (button("No", ImGui::GetContentRegionAvail().x,
               "The Volume section keeps this choice, under Files.") ||
        is_accepted)
      answered_for_ = volume.source;
    ImGui::End();
    if (is_accepted)
      open_input(workspace, volume.source, with_read_option(volume.read_options, "sequence", "all"));
  }

  FileDialog dialog_;
  std::string answered_for_;
};

}  // namespace

Panel file_browser_panel() { return {Place::overlay, "File browser", FileBrowser()}; }

}  // namespace isolens::gui
