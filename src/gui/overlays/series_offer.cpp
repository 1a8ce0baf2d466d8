// Offers to open the files that are numbered like the open one as a series.
#include <algorithm>

#include "gui/actions/opening.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/workspace.h"
#include "io/open/read_flags.h"

namespace isolens::gui {
namespace {

class SeriesOffer {
 public:
  void draw(Workspace& workspace) {
    if (workspace.session.scene.sources.size() != 1 || workspace.files.loader.status()) return;
    const Volume& volume = *workspace.session.scene.first_volume();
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
    if (button("No", rest_of_row(), "The Volume section keeps this choice, under Files.") || is_accepted)
      answered_for_ = volume.source;
    ImGui::End();
    if (is_accepted)
      open_input(workspace, volume.source, with_read_option(volume.read_options, "sequence", "all"));
  }

 private:
  std::string answered_for_;
};

}  // namespace

Panel series_offer_panel() { return make_panel<SeriesOffer>(Place::overlay, "Series offer"); }

}  // namespace isolens::gui
