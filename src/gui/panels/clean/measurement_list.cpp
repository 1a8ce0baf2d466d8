#include "gui/panels/clean/measurement_list.h"

#include <fmt/format.h>

#include "gui/common/text.h"
#include "gui/session/slice_edits.h"
#include "gui/tools/tool_button.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"

namespace isolens::gui {

namespace {

/// Returns whether Clear was clicked. `name` is the row's, if the item has none of its own.
bool draw_measurement(Scene& scene, const Measurement& measurement, const std::string& name) {
  row_label(measurement.name.empty() ? name : elided(printable(measurement.name), px(68)));
  const std::string shown = measurement.is_angle()
                                ? format_number(measurement.value(), 4) + "°"
                                : with_unit(measurement.value(), *scene.first_volume(), "");
  text(shown);
  report_value("measured " + name, shown);
  if (shows_slices(scene)) {
    align_right(text_width("Clear") + text_width("Go to") + px(14));
    if (text_link("Go to", "Go to " + name, "Moves the slices to it."))
      slice_through(scene, measurement.points[1]);
  }
  align_right(text_width("Clear"));
  return text_link("Clear", "Clear " + name, "Removes it.");
}

}  // namespace

void draw_measurements(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  // A scene of release 0.1 has rulers, which are distances too.
  std::vector<Measurement> all;
  for (const Ruler& ruler : scene.rulers())
    all.push_back({static_cast<const Item&>(ruler), {ruler.from, ruler.to}});
  all.insert(all.end(), scene.measurements().begin(), scene.measurements().end());
  int distances = 0;
  int angles = 0;
  for (const Measurement& measurement : all) {
    const std::string name =
        measurement.is_angle() ? fmt::format("Angle {}", ++angles) : fmt::format("Length {}", ++distances);
    if (draw_measurement(scene, measurement, name)) remove_item(scene, measurement.id);
  }

  ActiveTool& tool = workspace.chrome.tool;
  const float width = shared_width(2);
  tool_button("Distance", tool, distance_tool, width,
              "Measure between two points that you click. Dragging still turns the view.");
  ImGui::SameLine();
  tool_button("Angle", tool, angle_tool, width,
              "Measure the angle at the second of three points that you click.");
  if (tool.is_measuring())
    text(fmt::format("Click {} points, in 3D or on a slice.", tool.is(angle_tool) ? "three" : "two"),
         colours::accent);
}

}  // namespace isolens::gui
