// Two clicks set the ends of the first ruler.
#include "gui/panel.h"
#include "gui/tools/picking.h"

namespace isolens::gui {
namespace {

void set_end(const glm::dvec3& point, Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  if (scene.rulers().empty()) scene.items.add(Ruler{.from = point, .to = point});
  Ruler& ruler = scene.rulers().front();
  // A ruler of no length waits for its other end.
  if (ruler.from != ruler.to) ruler.from = point;
  ruler.to = point;
}

class RulerTool {
 public:
  void draw(Workspace& workspace) {
    if (const auto pixel = picker_.follow(workspace))
      picker_.pick(workspace, workspace.picture.shown()->scene, *pixel, set_end);
  }

 private:
  PointPicker picker_{ruler_tool, "Click on something in the 3D view, or press Esc."};
};

}  // namespace

Panel ruler_panel() { return make_panel<RulerTool>(Place::viewport, "Ruler"); }

}  // namespace isolens::gui
