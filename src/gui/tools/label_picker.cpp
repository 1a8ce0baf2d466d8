// A click selects the label that it falls on, and a dot marks the region of a row that was clicked.
#include "gui/panel.h"
#include "gui/tools/picking.h"
#include "gui/tools/point_marks.h"
#include "gui/tools/pointed_label.h"

namespace isolens::gui {

namespace {

class LabelPicker {
 public:
  void draw(Workspace& workspace) {
    std::optional<glm::dvec3>& marked = workspace.chrome.marked_place;

    if (marked && workspace.picture.shown() &&
        workspace.picture.shown()->scene.sources != workspace.session.scene.sources)
      marked.reset();
    if (marked) draw_point_marks(workspace, std::array{*marked}, false);
    if (!marked && workspace.session.scene.label_maps().empty() && !picker_.is_waiting()) return;
    const auto pixel = picker_.follow(workspace);
    if (!pixel) return;
    marked.reset();
    const Scene& scene = workspace.picture.shown()->scene;
    picker_.pick(
        workspace, scene, *pixel,
        [view = pointed_view(scene, glm::dvec2(*pixel) + 0.5)](const glm::dvec3& point, Workspace& later) {
          if (const auto label = view ? pointed_label(*view, point) : std::nullopt; view && label)
            later.session.selected_label = {view->alone.label_maps()[label->map].id, label->key};
        });
  }

 private:
  PointPicker picker_{no_tool, {}, PointPicker::Reach::slices_too};
};

}  // namespace

Panel label_picker_panel() { return make_panel<LabelPicker>(Place::viewport, "Label picker"); }

}  // namespace isolens::gui
