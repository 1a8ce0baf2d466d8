// Two clicks add a distance, and three an angle.
#include "gui/panel.h"
#include "gui/tools/picking.h"
#include "gui/tools/point_marks.h"
#include "gui/widgets/ui_report.h"

namespace isolens::gui {

namespace {

class MeasuringTool {
 public:
  MeasuringTool(Tool tool, size_t count)
      : tool_(tool),
        count_(count),
        picker_(tool, "Click on a slice, or on something in the 3D view, or press Esc.",
                PointPicker::Reach::slices_too) {}

  void draw(Workspace& workspace) {
    if (const auto pixel = picker_.follow(workspace)) {
      picker_.pick(workspace, workspace.picture.shown()->scene, *pixel,
                   [this](const glm::dvec3& point, Workspace& later) { add(later.session.scene, point); });
    }
    if (!workspace.chrome.tool.is(tool_)) return points_.clear();
    report_value("measured points", std::to_string(points_.size()));
    draw_point_marks(workspace, points_, true);
  }

 private:
  void add(Scene& scene, const glm::dvec3& point) {
    const glm::dvec3 tidied = tidied_point(scene, point);
    if (points_.empty() || points_.back() != tidied) points_.push_back(tidied);
    if (points_.size() == count_) scene.items.add(Measurement{.points = std::exchange(points_, {})});
  }

  Tool tool_;
  size_t count_;
  PointPicker picker_;
  std::vector<glm::dvec3> points_;
};

struct MeasuringTools {
  MeasuringTool distance{distance_tool, 2};
  MeasuringTool angle{angle_tool, 3};

  void draw(Workspace& workspace) {
    distance.draw(workspace);
    angle.draw(workspace);
  }
};

}  // namespace

Panel measuring_panel() { return make_panel<MeasuringTools>(Place::viewport, "Measuring"); }

}  // namespace isolens::gui
