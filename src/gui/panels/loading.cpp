#include <algorithm>
#include <filesystem>

#include "gui/layout.h"
#include "gui/model/text.h"
#include "gui/panel_list.h"
#include "gui/ui/ui_report.h"
#include "gui/ui/widgets.h"
#include "gui/window.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

constexpr double seconds_between_updates = 0.1;

void draw(Workspace& workspace) {
  const auto status = workspace.loader.status();
  if (!status) return;
  workspace.redraws.redraw_at(seconds_now() + seconds_between_updates);

  const Area area = viewport_area();
  const ImVec2 position(area.centre().x, workspace.has_volume() ? px(56) : area.centre().y);
  begin_card("loading", position, {0.5F, 0.5F}, std::min(px(400), area.size.x - px(24)));
  const float cancel_width = px(72);
  const std::string name = printable(std::filesystem::path(status->input).filename().string());
  ImGui::AlignTextToFramePadding();
  text(elided("Opening " + name, ImGui::GetContentRegionAvail().x - cancel_width - px(12)));
  align_right(cancel_width);
  if (button("Cancel", cancel_width)) workspace.loader.cancel();
  ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colours::accent);
  ImGui::ProgressBar(static_cast<float>(status->fraction), {-1, px(5)}, "");
  ImGui::PopStyleColor();
  ImGui::End();
  report_value("loading", name);
}

}  // namespace

Panel loading_panel() { return {Place::overlay, "Loading", draw}; }

}  // namespace isolens::gui
