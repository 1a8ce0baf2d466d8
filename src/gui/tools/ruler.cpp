// Two clicks set the ends of the ruler.
#include "gui/panel.h"
#include "gui/tools/picking.h"

namespace isolens::gui {
namespace {

void set_end(const glm::dvec3& point, Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  // A ruler of no length waits for its other end.
  const bool is_second = scene.ruler && scene.ruler->from == scene.ruler->to;
  scene.ruler = Ruler{is_second ? scene.ruler->from : point, point};
}

class RulerTool {
 public:
  void draw(Workspace& workspace) {
    if (const auto pixel = picker_.follow(workspace))
      picker_.pick(workspace, workspace.picture.shown()->scene, *pixel, set_end);
  }

 private:
  PointPicker picker_{ruler_tool, "Click on a surface, or press Esc."};
};

}  // namespace

Panel ruler_panel() { return make_panel<RulerTool>(Place::viewport, "Ruler"); }

}  // namespace isolens::gui
