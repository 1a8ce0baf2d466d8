#include <array>

#include "gui/panel.h"
#include "gui/panels/figure/tabs.h"
#include "gui/session/view_edits.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {
namespace {

class FigurePanel {
 public:
  void draw(Workspace& workspace) {
    constexpr std::array tabs{"Text", "Views", "Movie"};
    tab_ = segmented(tabs, tab_).value_or(tab_);
    if (tab_ == 0) draw_text_tab(workspace);
    if (tab_ == 1) draw_views_tab(workspace);
    if (tab_ == 2) draw_movie_tab(workspace);
  }

 private:
  size_t tab_ = 0;
};

}  // namespace

Panel figure_panel() {
  Panel panel = make_panel<FigurePanel>(Place::section, "Figure", false);
  panel.commands.push_back({.name = side_by_side_command, .run = show_side_by_side});
  return panel;
}

}  // namespace isolens::gui
