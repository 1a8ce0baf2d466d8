#include "gui/dialogs/parts/export_preview.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gui/dialogs/parts/export_settings.h"
#include "gui/widgets/theme.h"
#include "gui/widgets/ui_report.h"

namespace isolens::gui {
namespace {

void draw_checkers(ImDrawList& canvas, ImVec2 low, ImVec2 high) {
  const float step = px(10);
  canvas.PushClipRect(low, high, true);
  canvas.AddRectFilled(low, high, colours::control);
  for (int row = 0; row * step < high.y - low.y; ++row) {
    for (int column = row % 2; column * step < high.x - low.x; column += 2) {
      const ImVec2 corner = low + ImVec2(column * step, row * step);
      canvas.AddRectFilled(corner, corner + ImVec2(step, step), colours::control_active);
    }
  }
  canvas.PopClipRect();
}

}  // namespace

void ExportPreview::draw(Workspace& workspace, const Scene& scene, float side) {
  update(workspace, preview_of(scene, static_cast<int>(side * ImGui::GetIO().DisplayFramebufferScale.x)));
  ImGui::Dummy({side, side});
  const ImVec2 low = ImGui::GetItemRectMin();
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(low, ImGui::GetItemRectMax(), colours::backdrop, px(4));
  if (texture_.size().x == 0) return;
  const ImVec2 pixels(static_cast<float>(texture_.size().x), static_cast<float>(texture_.size().y));
  const ImVec2 size = pixels * (side / std::max(pixels.x, pixels.y));
  const ImVec2 corner(std::floor(low.x + (side - size.x) / 2), std::floor(low.y + (side - size.y) / 2));
  draw_checkers(canvas, corner, corner + size);
  canvas.AddImage(static_cast<ImTextureID>(texture_.id()), corner, corner + size);
  canvas.AddRect(corner, corner + size, colours::faint);
  report_value("preview", fmt::format("{} {} {} {}", corner.x, corner.y, pixels.x, pixels.y));
}

void ExportPreview::collect(Workspace& workspace) {
  if (!is_ready(pending_)) return;
  token_.reset();
  try {
    const Image image = pending_.get();
    texture_.upload({image.width, image.height}, image.pixels.data());
  } catch (const std::exception& error) {
    workspace.chrome.notices.post(Notice::Kind::error, "image", "There is no preview", cause_of(error));
  }
}

void ExportPreview::update(Workspace& workspace, const Scene& scene) {
  if (pending_.valid() || (scene == asked_ && scene.revision() == asked_revision_)) return;
  asked_ = scene;
  asked_revision_ = scene.revision();
  token_ = workspace.jobs.running.start();
  pending_ =
      workspace.picture.worker().submit([scene](app::Engine& engine) { return engine.render(scene).image; });
}

}  // namespace isolens::gui
