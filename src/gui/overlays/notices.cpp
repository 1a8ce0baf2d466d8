#include <algorithm>
#include <ranges>

#include "gui/panel.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/window/window.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

ImU32 colour_of(Notice::Kind kind) {
  if (kind == Notice::Kind::error) return colours::error;
  return kind == Notice::Kind::success ? colours::success : colours::warning;
}

/// Returns whether it was dismissed.
bool draw_notice(const Notice& notice) {
  const float close_width = px(20);
  ImGui::PushFont(strong_font(), text_size::body);
  text(elided(notice.title, rest_of_row() - close_width - px(8)), colour_of(notice.kind));
  ImGui::PopFont();
  align_right(close_width);
  const bool is_dismissed = ImGui::InvisibleButton("dismiss", {close_width, ImGui::GetFontSize()});
  report_control("Dismiss");
  ImGui::PushFont(nullptr, text_size::title);
  text_over_item(ImGui::GetItemRectMax().x - text_width("×"), "×",
                 ImGui::IsItemHovered() ? colours::text : colours::muted);
  ImGui::PopFont();

  paragraph(notice.detail);
  if (ImGui::IsItemClicked()) ImGui::SetClipboardText(notice.detail.c_str());
  tooltip("Click to copy.");
  report_value("notice", notice.title + ": " + notice.detail);
  return is_dismissed;
}

void draw_notices_overlay(Workspace& workspace) {
  if (const auto next_expiry = workspace.chrome.notices.expire(seconds_now()))
    workspace.chrome.redraws.redraw_at(*next_expiry);
  const Area area = viewport_area();
  ImVec2 bottom(area.centre().x, area.size.y - px(16));
  std::optional<std::string> dismissed;
  std::string accepted;
  for (const Notice& notice : workspace.chrome.notices.all() | std::views::reverse) {
    begin_card(("notice " + notice.topic).c_str(), bottom, {0.5F, 1},
               std::min(px(500), area.size.x - px(24)));
    if (draw_notice(notice)) dismissed = notice.topic;
    if (!notice.offer.empty() && button(notice.offer.c_str(), 0)) {
      accepted = notice.offer;
      dismissed = notice.topic;
    }
    bottom.y -= ImGui::GetWindowHeight() + px(8);
    ImGui::End();
  }
  if (dismissed) workspace.chrome.notices.dismiss(*dismissed);
  if (!accepted.empty()) run_command(workspace, accepted);
}

}  // namespace

Panel notices_panel() { return {Place::overlay, "Notices", draw_notices_overlay}; }

}  // namespace isolens::gui
