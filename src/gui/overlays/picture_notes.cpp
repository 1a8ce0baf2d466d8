// What is said over the picture: that there is none, that it is empty, or how it is scaled.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/notes.h"
#include "gui/common/text.h"
#include "gui/jobs/studies/study.h"
#include "gui/panel.h"
#include "gui/session/files.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/picture_points.h"
#include "gui/workspace.h"
#include "scene/draw_list.h"
#include "scene/views/framing.h"
#include "volume/unit_symbol.h"

namespace isolens::gui {
namespace {

void draw_message(std::string_view title, std::string_view detail, const Area& area = viewport_area()) {
  begin_card("message", area.centre(), {0.5F, 0.5F}, std::min(px(340), viewport_area().size.x - px(24)),
             ImGuiWindowFlags_NoInputs);
  strong_text(title, text_size::title);
  paragraph(detail, colours::muted);
  ImGui::End();
  report_value("message", fmt::format("{}: {}", title, detail));
}

Statistics study_range(const Volume& volume, const int& frame, const Statistics* /*earlier*/,
                       Progress& progress) {
  return volume.statistics(frame, progress);
}

using RangeStudy = Study<int, Statistics>;

bool draws_nothing(const Scene& scene) {
  for (size_t view = 0; view < scene.views.size(); ++view) {
    const DrawList list = build_draw_list(isolate_view(scene, view));
    if (!list.draws.empty() || !list.volumes.empty()) return false;
  }
  return true;
}

void explain_empty_surfaces(Workspace& workspace, const Scene& scene, const Area& area, RangeStudy& range) {
  if (std::ranges::any_of(scene.renderings(), &VolumeRendering::visible) || !has_camera_view(scene.view()))
    return;
  const auto shown = std::ranges::find_if(scene.surfaces(), &Surface::visible);
  if (shown == scene.surfaces().end()) {
    if (!scene.label_maps().empty() && scene.slices().in_3d == Axes::none)
      return draw_message("No label is in view", "Click an eye under Labels, or move the cuts.", area);
    if (!draws_nothing(scene)) return;
    if (!scene.surfaces().empty())
      return draw_message("Every surface is hidden", "Click an eye under Isosurface to show one.", area);
    return draw_message("There is no surface",
                        scene.view().slices.shown
                            ? "Add one under Isosurface, or show the slices in 3D under See inside."
                            : "Add one under Isosurface, or show the slices under See inside.",
                        area);
  }
  if (scene.clip_plane || std::ranges::any_of(scene.surfaces(), [](const Surface& surface) {
        return surface.crop != kernels::CropBox{};
      })) {
    return draw_message("No surface in what is kept", "Move the cuts under See inside, or try another level.",
                        area);
  }
  const SceneSource& source = source_of(scene, shown->source);
  range.follow(source, shown->frame, workspace.jobs);
  const std::string_view subject = source.volume->frames > 1 ? "This frame's" : "The data's";
  const Statistics* const values = range.findings();
  const bool is_in_range = values != nullptr && shown->level > values->min && shown->level < values->max;
  if (is_in_range && shown->pieces.min_size > 0) {
    return draw_message(
        "Every piece is hidden as dust",
        fmt::format("None spans {} {}. Lower Hide dust under Clean and measure.",
                    format_number(shown->pieces.min_size), printable(unit_symbol(*source.volume))),
        area);
  }
  std::string detail = "Try another level.";
  if (values != nullptr) {
    detail = values->finite_count == 0 ? fmt::format("{} values are all NaN or infinite.", subject)
                                       : fmt::format("{} range is {}.", subject, format_range(*values));
  }
  draw_message(scene.surfaces().size() == 1 ? "No surface at this level" : "No surface at these levels",
               detail, area);
}

/// Returns where the next one goes.
ImVec2 draw_mark(ImVec2 corner, std::string_view label) {
  const ImVec2 padding = px(9, 4);
  const ImVec2 size = ImVec2(text_width(label), ImGui::GetFontSize()) + padding * 2;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  canvas.AddRectFilled(corner, corner + size, colours::control_hovered, px(5));
  canvas.AddText(corner + padding, colours::warning, label.begin(), label.end());
  return corner + ImVec2(0, size.y + px(4));
}

/// Unlike notices, these stay for as long as they are true.
void draw_marks(const Workspace& workspace, bool is_preview) {
  ImVec2 corner = viewport_area().corner + px(12, 12);
  for (const auto& [id, volume] : workspace.session.scene.sources) {
    if (!workspace.files.reloader.may_be_partial(*volume)) continue;
    const std::string name = printable(volume->name);
    corner = draw_mark(corner, elided(name, px(200)) + " may be half written");
    report_value("half written", name);
  }
  const Session& session = workspace.session;
  if (const auto selected = session.selected();
      selected && workspace.picture.shown()->vertices > 0 &&
      app::is_inside_out(session.scene, session.scene.surfaces()[*selected])) {
    const bool is_above = session.scene.surfaces()[*selected].inside == Inside::above;
    corner = draw_mark(corner,
                       fmt::format("Inside out: choose {} beside the level", is_above ? "Below" : "Above"));
    report_value("inside out", "yes");
  }
  if (workspace.picture.is_outdated()) {
    corner = draw_mark(corner, "An earlier picture: this one could not be drawn");
    report_value("outdated", "yes");
  }
  if (!is_preview) return;
  draw_mark(corner, "Preview");
  report_value("preview", "yes");
}

/// Marks the edges of an image that does not fill the viewport.
void draw_outline(const Placement& placement) {
  const PixelRect& whole = placement.whole;
  ImGui::GetBackgroundDrawList()->AddRect(window_point(whole.left - 1, whole.top - 1),
                                          window_point(whole.right + 1, whole.bottom + 1),
                                          colours::control_hovered);
}

void draw_scale(Workspace& workspace, const Placement& placement) {
  const Area area = viewport_area();
  const std::string label =
      fmt::format("{} × {}, shown at {}%###scale", placement.image_size.x, placement.image_size.y,
                  format_number(std::round(placement.magnification * 100)));
  ImGui::SetNextWindowPos(area.corner + ImVec2(area.size.x / 2, px(3)), ImGuiCond_Always, {0.5F, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(0, 0));
  ImGui::Begin("scale", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleVar();
  ImGui::PushFont(nullptr, text_size::caption);
  ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, px(3));
  ImGui::PushStyleColor(ImGuiCol_Button, colours::backdrop);
  ImGui::PushStyleColor(ImGuiCol_Text, colours::muted);
  if (ImGui::Button(label.c_str())) workspace.chrome.actual_size = !workspace.chrome.actual_size;
  ImGui::PopStyleColor(2);
  ImGui::PopStyleVar();
  ImGui::PopFont();
  report_control("Scale");
  tooltip(workspace.chrome.actual_size ? "Click to scale the image to the window."
                                       : "Click to show the image pixel for pixel.");
  ImGui::End();
}

void draw_picture_notes_overlay(Workspace& workspace, RangeStudy& range) {
  const auto& shown = workspace.picture.shown();
  if (!workspace.session.has_volume() && !workspace.files.loader.status()) {
    draw_message("No volume is open", "Drop a file here, press Ctrl+O, or pick one of the samples.");
  }
  if (!shown) return;
  const Placement placement = picture_placement(workspace);
  draw_marks(workspace, shown->is_preview);
  if (shown->has_exact_counts() && shown->vertices == 0)
    explain_empty_surfaces(workspace, shown->scene, area_in_window(placement, view_rect(shown->scene)),
                           range);

  const PixelRect& whole = placement.whole;
  report_value("picture", fmt::format("{} {} {} {}", whole.left, whole.top, whole.width(), whole.height()));
  if (workspace.session.fit_window) return;
  draw_outline(placement);
  draw_scale(workspace, placement);
}

}  // namespace

Panel picture_notes_panel() {
  return {Place::overlay, "Picture notes",
          [range = std::make_shared<RangeStudy>(study_range)](Workspace& workspace) {
            draw_picture_notes_overlay(workspace, *range);
          }};
}

}  // namespace isolens::gui
