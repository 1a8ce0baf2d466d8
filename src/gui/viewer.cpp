#include "gui/viewer.h"

#include <fmt/format.h>
#include <imgui.h>

#include <future>

#include "base/os/user_folders.h"
#include "gui/actions.h"
#include "gui/jobs/reloader.h"
#include "gui/panel_list.h"
#include "gui/session/history.h"
#include "gui/session/preferences.h"
#include "gui/widgets/text.h"
#include "gui/widgets/ui_report.h"
#include "gui/window/layout.h"
#include "gui/window/shortcuts.h"
#include "gui/window/window.h"
#include "io/samples/samples.h"

namespace isolens::gui {
namespace {

/// A little longer than Dear ImGui waits before it shows a tooltip.
constexpr double tooltip_seconds = 0.5;

/// Holds the settings that need no volume, in case the first one never loads.
Scene scene_without_volume(const SceneSettings& settings) {
  Scene scene;
  apply_settings(settings, scene);
  scene.surfaces.clear();
  return scene;
}

std::string title_of(const Workspace& workspace) {
  return workspace.has_volume() ? printable(workspace.scene.volumes.front()->name) + " - isolens" : "isolens";
}

void report_state(const Workspace& workspace) {
  const ImGuiIO& io = ImGui::GetIO();
  const Camera& camera = workspace.scene.camera;
  report_value("camera", fmt::format("{} {} {} {} {} {} {}", camera.azimuth, camera.elevation, camera.roll,
                                     camera.zoom, camera.pan.x, camera.pan.y, camera.pan.z));
  if (workspace.has_volume()) report_value("volume", printable(workspace.scene.volumes.front()->name));
  report_value("window", fmt::format("{} {}", io.DisplaySize.x, io.DisplaySize.y));
  report_value("pointer", fmt::format("{} {}", io.MousePos.x, io.MousePos.y));
  const bool is_busy = has_unfinished_work(workspace) || has_queued_input() || workspace.is_playing ||
                       workspace.redraws.seconds_to_sleep(seconds_now()) == 0;
  report_value("busy", is_busy ? "yes" : "no");
}

void draw_frame(Window& window, Workspace& workspace, std::span<const Panel> panels) {
  window.begin_frame();
  handle_shortcuts(workspace);
  draw_layout(panels, workspace, seconds_now());
  record_edits(workspace, seconds_now());
  window.store_size(workspace.preferences);
  if (const auto time = workspace.preferences.save_soon(seconds_now())) workspace.redraws.redraw_at(*time);
  window.set_title(title_of(workspace));
  window.end_frame([&] { paint_picture(workspace); });
  if (is_animating()) workspace.redraws.redraw_until_settled();
}

void run_until_closed(Desktop& desktop, Window& window, Workspace& workspace) {
  const std::vector<Panel> panels = all_panels();
  UiReport report;
  RedrawSchedule& redraws = workspace.redraws;
  double tooltip_time = RedrawSchedule::never;

  while (!window.should_close() && !workspace.should_quit) {
    redraws.redraw_at(tooltip_time);
    const bool is_woken = desktop.wait(redraws.seconds_to_sleep(seconds_now()));
    const bool is_minimised = window.is_minimised();
    const double now = seconds_now();
    const bool has_input = has_queued_input() && !is_minimised;
    if (window.take_change() || is_woken || has_input || now >= tooltip_time) redraws.redraw_until_settled();
    if (now >= tooltip_time) tooltip_time = RedrawSchedule::never;
    if (has_input) tooltip_time = now + tooltip_seconds;
    if (redraws.seconds_to_sleep(now) > 0) continue;

    redraws.begin_frame();
    open_dropped(workspace, window.take_dropped_paths());
    collect_finished_work(workspace);
    if (is_minimised) {
      workspace.picture.set_playing(false);
      workspace.picture.update(workspace.scene, false, now, workspace.notices, redraws);
      continue;
    }
    draw_frame(window, workspace, panels);
    report_state(workspace);
    report.publish();
  }
}

}  // namespace

void run_viewer(const ViewerOptions& options) {
  Desktop desktop;
  const Wake wake = [&desktop] { desktop.wake(); };

  // Starting CUDA, reading the file and making the OpenGL context each take a while, so they overlap.
  auto opening = std::async(std::launch::async, open_backend, options.backend);
  VolumeLoader loader(wake);
  loader.open(options.input.empty() ? std::string(default_sample) : options.input, options.read_options,
              options.additions);
  Preferences preferences(os::state_folder());
  Window window(preferences);
  Reloader reloader(wake);
  History history;
  const OpenedBackend opened = opening.get();
  BackendChoice choice = options.backend;
  choice.kind = opened.backend->name() == "cuda" ? BackendChoice::Kind::cuda : BackendChoice::Kind::cpu;

  Workspace workspace{
      .scene = scene_without_volume(options.settings),
      .fit_window = !options.settings.contains("size"),
      .first_settings = options.settings,
      .backend = {std::string(opened.backend->name()), opened.backend->device(), opened.why_not_cuda, choice},
      .recent_files = RecentFiles(os::state_folder()),
      .wake = wake,
      .loader = loader,
      .reloader = reloader,
      .history = history,
      .preferences = preferences,
      .screenshots = Screenshots(wake),
      .picture = LivePicture(opened.backend, options.present, wake)};
  workspace.screenshots.embeds_scene = options.embeds_scene;
  run_until_closed(desktop, window, workspace);
}

}  // namespace isolens::gui
