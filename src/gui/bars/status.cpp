#include <fmt/format.h>

#include <algorithm>

#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/session/rendering_edits.h"
#include "gui/session/scene_queries.h"
#include "gui/tools/readout.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// Columns are fixed, so that changing digits do not push their neighbours about.
constexpr float count_column = 160;
constexpr float time_column = 150;

void draw_pair(float x, std::string_view first, ImU32 first_colour, std::string_view second,
               ImU32 second_colour, std::string_view help) {
  ImGui::SameLine(std::max(x, 1.0F));
  ImGui::BeginGroup();
  text(first, first_colour);
  ImGui::SameLine(0, px(5));
  text(second, second_colour);
  ImGui::EndGroup();
  tooltip(help);
}

/// Whether a change is on its way to the screen that may alter the counts, which a new view does not.
bool awaits_other_counts(const LivePicture::Shown& shown, Scene scene) {
  scene.views = shown.scene.views;
  scene.width = shown.scene.width;
  scene.height = shown.scene.height;
  scene.samples = shown.scene.samples;
  return scene != shown.scene || scene.revision() != shown.revision;
}

/// Returns where they end.
float draw_counts(const LivePicture::Shown& shown, const Scene& scene, float left) {
  if (!has_meshes(shown.scene) || what_is_shown(shown.scene) == Shown::volume) return left;
  const bool is_exact = shown.has_exact_counts() && !awaits_other_counts(shown, scene);
  const auto count = [&](float x, uint64_t number, std::string_view name) {
    const std::string_view doubt = shown.is_preview ? "The picture is a preview, and its count may be too."
                                                    : "This is the count of an earlier picture.";
    draw_pair(x, number > 0 || shown.is_counted ? format_count(number) : "…",
              is_exact ? colours::text : colours::faint, name, colours::muted, is_exact ? "" : doubt);
    if (shown.is_counted) report_value(name, std::to_string(number));
  };
  count(left, shown.vertices, "vertices");
  count(std::max(left + px(count_column) - px(8), ImGui::GetItemRectMax().x + px(10)), shown.triangles,
        "triangles");
  report_value("counts", is_exact ? "current" : "waiting");
  return ImGui::GetItemRectMax().x;
}

struct StageTime {
  std::string_view work;
  double milliseconds;
};

std::vector<StageTime> stage_times(const LivePicture::Shown& shown) {
  const PerStage<double>& milliseconds = shown.milliseconds;
  if (what_is_shown(shown.scene) == Shown::volume) return {{"Marching rays", milliseconds.shade}};
  if (shown.skips_bricks)
    return {{"Making and drawing what is seen", milliseconds.raster}, {"Lighting", milliseconds.shade}};
  return {{"Making the meshes", has_meshes(shown.scene) ? milliseconds.extract : 0},
          {"Drawing them", milliseconds.raster},
          {"Lighting", milliseconds.shade}};
}

/// Returns where it ends.
float draw_time(const LivePicture::Shown& shown, float x, float limit) {
  if (x + px(time_column) > limit) return x;
  const std::vector<StageTime> stages = stage_times(shown);
  double total = 0;
  std::string help = "What each stage took when it last ran:";
  for (const auto& [work, milliseconds] : stages) {
    total += milliseconds;
    help += fmt::format("\n{}: {}", work, format_milliseconds(milliseconds));
  }
  if (shown.skips_bricks && shown.count_milliseconds)
    help += fmt::format("\nCounting, afterwards: {}", format_milliseconds(*shown.count_milliseconds));
  draw_pair(x, "drawn in", colours::muted, format_milliseconds(total), colours::text, help);
  report_value("first stage", stages.front().work);
  return x + px(time_column);
}

/// Returns where it ends. With too little room it leaves out the voxel, and then the position.
float draw_reading(const Readout::Reading& reading, float x, float limit) {
  const auto width_of = [](std::string_view name, std::string_view content, float column) {
    return std::max(text_width(name) + text_width(content) + px(19), px(column));
  };
  const auto part = [&](std::string_view name, const std::string& content, float width) {
    draw_pair(x, name, colours::muted, content, reading.is_current ? colours::text : colours::faint, "");
    if (reading.is_current) report_value(fmt::format("pointed {}", name), content);
    x += width;
  };
  const float value_width = width_of("value", reading.value, 108);
  const float voxel_width = width_of("voxel", reading.voxel, 146);
  const float position_width = width_of("at", reading.position, 0);
  if (x + value_width <= limit) part("value", reading.value, value_width);
  if (x + voxel_width + position_width <= limit) part("voxel", reading.voxel, voxel_width);
  if (x + position_width <= limit) part("at", reading.position, position_width);
  const std::string volume = elided(reading.volume, px(180));
  if (const float width = width_of("in", volume, 0); !volume.empty() && x + width <= limit)
    part("in", volume, width);
  return x;
}

/// Returns where it starts.
float draw_backend(const Workspace& workspace, float right) {
  const Presenter& presenter = workspace.picture.presenter();
  const BackendInfo& backend = workspace.jobs.backend;
  const bool is_cuda = backend.name == "cuda";
  const std::string_view name = is_cuda ? "GPU" : "CPU";
  const float room = ImGui::GetWindowWidth() - px(860);
  const std::string device = !is_cuda || room < px(80) ? "" : elided(printable(backend.device), room);
  const float x = right - text_width(device) - px(5) - text_width(name);
  const std::string why = backend.why_not_cuda.empty() ? "" : "\nWhy not the GPU: " + backend.why_not_cuda;
  draw_pair(x, name, is_cuda ? colours::success : colours::text, device, colours::muted,
            fmt::format("{}{}\n{}", backend.device, why, presenter.description()));
  report_value("presentation", presenter.name());
  report_control("backend");
  report_value("backend", backend.name);
  return x;
}

/// Returns where it ends.
float offer_more_layers(Workspace& workspace, const LivePicture::Shown& shown, float x) {
  const int layers = layer_count(shown.scene);
  const int more = std::min(2 * layers, kernels::max_layers);
  const std::string offer = more > layers ? "show more" : "";
  draw_pair(
      x, "Far surfaces left out", colours::warning, offer, colours::accent,
      fmt::format("At {} pixels, only the nearest {} layers of surface are drawn, and more may lie behind.",
                  format_count(shown.truncated_pixels), layers));
  report_control("More layers");
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (ImGui::IsItemClicked()) workspace.session.scene.layers = more;
  return ImGui::GetItemRectMax().x + px(12);
}

struct Activity {
  std::string_view text;
  ImU32 colour = colours::accent;
};

Activity activity_of(const Workspace& workspace) {
  if (workspace.jobs.screenshots.is_busy()) return {"Saving…"};
  const auto& shown = workspace.picture.shown();
  if (shown && shown->is_sharpening && !workspace.picture.is_outdated()) return {"Sharpening…"};
  if (workspace.picture.is_slow()) return {"Rendering…"};
  if (shown && shown->lacks_detail) return {"Not sharp", colours::error};
  if (shown && shown->is_detail_limited) return {"Detail limited"};
  return {shown && shown->is_streamed ? "In slabs" : ""};
}

/// The name stands by the pointer, where the eye already is.
void draw_label_tag(const std::string& title) {
  const std::string shown = elided(title, px(420));
  const ImVec2 padding = px(8, 3);
  const ImVec2 size = ImVec2(text_width(shown), ImGui::GetFontSize()) + padding * 2;
  ImVec2 corner = ImGui::GetIO().MousePos + px(14, 18);
  corner.x = std::min(corner.x, ImGui::GetIO().DisplaySize.x - size.x);
  ImDrawList& canvas = *ImGui::GetForegroundDrawList();
  canvas.AddRectFilled(corner, corner + size, colours::card, px(4));
  canvas.AddText(corner + padding, colours::text, shown.c_str());
  report_value("pointed label", title);
}

void draw_status_bar(Workspace& workspace, const std::optional<Readout::Reading>& reading) {
  const float left = ImGui::GetCursorPosX();
  const float right = left + rest_of_row();
  ImGui::Dummy({0, ImGui::GetFontSize()});
  const float limit = draw_backend(workspace, right);
  if (reading && reading->is_current && !reading->label.empty()) draw_label_tag(reading->label);
  const auto [activity, activity_colour] = activity_of(workspace);
  float x = viewport_area().corner.x + left;
  if (const auto& shown = workspace.picture.shown()) {
    const float counts_end = draw_counts(*shown, workspace.session.scene, left);
    const float warning_room = shown->truncated_pixels > 0 ? px(210) : 0;
    // Whether a large volume is sharp yet matters more than the times do.
    const float room = limit - warning_room - (has_volume_that_follows_view(shown->scene) ? px(110) : 0);
    x = std::max(x, counts_end + px(12));
    x = reading ? draw_reading(*reading, x, room) : draw_time(*shown, x, room);
    if (shown->truncated_pixels > 0 && x + warning_room <= limit) x = offer_more_layers(workspace, *shown, x);
  }
  if (x + text_width(activity) < limit) text_over_item(x, activity, activity_colour);
  if (!activity.empty()) report_value("activity", activity);
}

}  // namespace

Panel status_panel() {
  return {Place::status_bar, "Status", [readout = Readout()](Workspace& workspace) mutable {
            draw_status_bar(workspace, readout.follow_pointer(workspace));
          }};
}

}  // namespace isolens::gui
