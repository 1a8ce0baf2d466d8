#include "gui/window/progress_card.h"

#include <algorithm>

#include "gui/widgets/dialogs.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/window/window.h"
#include "gui/workspace.h"

namespace isolens::gui {

void progress_bar(Workspace& workspace, double fraction) {
  constexpr double seconds_between_updates = 0.1;
  workspace.chrome.redraws.redraw_at(seconds_now() + seconds_between_updates);
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colours::accent);
  // Before the first report, a bar that slides along shows that the work is alive. A falling negative
  // number asks for that.
  ImGui::ProgressBar(static_cast<float>(fraction > 0 ? fraction : -0.4 * ImGui::GetTime()), {-1, px(5)}, "");
  ImGui::PopStyleColor();
}

bool progress_card(Workspace& workspace, const char* id, const std::string& title, double fraction,
                   float depth) {
  const Area area = viewport_area();
  const ImVec2 position(area.centre().x, workspace.session.has_volume() ? px(depth) : area.centre().y);
  begin_card(id, position, {0.5F, 0.5F}, std::min(px(400), area.size.x - px(24)));
  const float cancel_width = px(72);
  ImGui::AlignTextToFramePadding();
  text(elided(title, rest_of_row() - cancel_width - px(12)));
  align_right(cancel_width);
  const bool is_cancelled = button("Cancel", cancel_width);
  progress_bar(workspace, fraction);
  ImGui::End();
  return is_cancelled;
}

}  // namespace isolens::gui
