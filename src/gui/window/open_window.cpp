#include "gui/window/open_window.h"

#include <fmt/format.h>
#include <imgui.h>

#include "app/fit_view.h"
#include "base/os/user_folders.h"
#include "gui/actions/late_edits.h"
#include "gui/actions/opening.h"
#include "gui/actions/undo.h"
#include "gui/common/text.h"
#include "gui/panel_list.h"
#include "gui/window/input_queue.h"
#include "gui/window/layout.h"
#include "gui/window/shortcuts.h"
#include "io/samples/samples.h"

namespace isolens::gui {
namespace {

/// This is a little longer than Dear ImGui waits before it shows a tooltip.
constexpr double tooltip_seconds = 0.5;
/// The owner of an array can mark it as changed without a word to the window, which therefore looks this
/// often.
constexpr double seconds_between_looks_at_arrays = 0.05;
/// During a drag, another event or a picture soon brings a frame anyway. With no GPU, the frames in between
/// would take the cores that the picture needs.
constexpr double seconds_before_settling = 0.1;

std::vector<Panel> all_panels() {
#define ISOLENS_MAKE_PANEL(function) function(),
  return {ISOLENS_PANELS(ISOLENS_MAKE_PANEL)};
#undef ISOLENS_MAKE_PANEL
}

std::unique_ptr<Files> start_opening(const ViewerInput* input, const Wake& wake) {
  auto files = std::make_unique<Files>(os::state_folder(), wake);
  if (input == nullptr) return files;
  const std::string name = input->input.empty() ? std::string(default_sample) : input->input;
  files->loader.open(
      {name, input->read_options, input->additions, false, Defaults::window, {}, input->allows_network},
      input->settings);
  return files;
}

/// Holds the settings that need no volume, in case the first one never loads.
Scene scene_without_volume(const SceneSettings& settings) {
  Scene scene;
  app::edit(scene, settings);
  scene.items = {};
  return scene;
}

BackendInfo describe(const OpenedBackend& opened, BackendChoice choice) {
  choice.kind = opened.backend->name() == "cuda" ? BackendChoice::Kind::cuda : BackendChoice::Kind::cpu;
  return {std::string(opened.backend->name()), opened.backend->device(), opened.why_not_cuda, choice};
}

std::string title_of(const Session& session) {
  return session.has_volume() ? printable(session.scene.first_volume()->name) + " - isolens" : "isolens";
}

}  // namespace

// Starting CUDA, reading the file and making the OpenGL context each take a while, so they overlap.
OpenWindow::OpenWindow(const ViewerInput* input, Scene scene, const ViewerOptions& options, EditQueue& edits)
    : edits_(edits),
      wake_([this] { desktop_.wake(); }),
      opening_backend_(std::async(std::launch::async, options.open_backend, options.backend)),
      files_(start_opening(input, wake_)),
      preferences_(os::state_folder()),
      window_(desktop_, preferences_),
      backend_(opening_backend_.get()),
      session_{.scene = input != nullptr ? scene_without_volume(input->settings) : std::move(scene),
               .fit_window = options.fit_window},
      chrome_{.preferences = preferences_},
      jobs_{.wake = wake_, .backend = describe(backend_, options.backend)},
      picture_(backend_.backend, options.present, wake_),
      workspace_{session_, *files_, jobs_, picture_, chrome_},
      panels_(all_panels()) {
  if (input != nullptr && input->fits_view) settings_to_fit_with_ = input->settings;
  jobs_.screenshots.embeds_scene = options.embeds_scene;
  for (Panel& panel : panels_) {
    for (Command& command : std::exchange(panel.commands, {})) chrome_.commands.add(std::move(command));
  }
  edits_.publish(session_.scene);
  edits_.connect(wake_);
}

OpenWindow::~OpenWindow() {
  window_.make_current();
  // A command shares its dialog, whose jobs must be cancelled before the picture's worker waits for them.
  chrome_.commands = {};
}

bool OpenWindow::step(double seconds) {
  if (wait_for_frame(seconds)) {
    window_.make_current();
    chrome_.redraws.begin_frame();
    open_dropped(workspace_, window_.take_dropped_paths());
    if (backend_.backend->is_lost()) fall_back_to_cpu();
    take_in_background_work();
    if (window_.is_minimised()) {
      picture_.set_playing(false);
      picture_.update(session_.scene, false, seconds_now(), chrome_.notices, chrome_.redraws);
    } else {
      draw_frame();
      report_state();
    }
    edits_.publish(session_.scene);
  }
  return !window_.should_close() && !chrome_.should_quit;
}

/// Returns whether a frame is due.
bool OpenWindow::wait_for_frame(double seconds) {
  RedrawSchedule& redraws = chrome_.redraws;
  redraws.redraw_at(tooltip_time_);
  if (session_.has_volume() && !can_be_stored(session_.scene))
    seconds = std::min(seconds, seconds_between_looks_at_arrays);
  const bool is_woken = desktop_.wait(std::min(seconds, redraws.seconds_to_sleep(seconds_now())));
  const uint64_t revision = session_.scene.revision();
  if (std::exchange(revision_, revision) != revision) redraws.redraw_until_settled();
  const double now = seconds_now();
  const bool has_input = has_queued_input() && !window_.is_minimised();
  if (window_.take_change() || is_woken || has_input || now >= tooltip_time_) redraws.redraw_until_settled();
  if (now >= tooltip_time_) tooltip_time_ = RedrawSchedule::never;
  if (has_input) tooltip_time_ = now + tooltip_seconds;
  return redraws.seconds_to_sleep(now) == 0;
}

void OpenWindow::fall_back_to_cpu() {
  BackendChoice choice = jobs_.backend.choice;
  choice = {.kind = BackendChoice::Kind::cpu, .threads = choice.threads};
  backend_ = open_backend(choice);
  backend_.why_not_cuda = "the GPU failed while this window was open";
  jobs_.backend = describe(backend_, choice);
  picture_.use_backend(backend_.backend, PresentPath::automatic);
  chrome_.notices.dismiss("render");
  chrome_.notices.post(Notice::Kind::error, "back end", "The GPU has failed, so the CPU draws from now on",
                       "Nothing is lost, and pictures stay the same. Start isolens again to use the GPU.");
}

void OpenWindow::fit_first_view() {
  if (!settings_to_fit_with_ || !session_.has_volume()) return;
  ask_engine(
      workspace_,
      [scene = session_.scene, settings = *settings_to_fit_with_](app::Engine& engine) mutable -> LateEdit {
        app::fit_view(engine, scene, settings);
        return [camera = scene.camera()](Workspace& later) { later.session.scene.camera() = camera; };
      });
  settings_to_fit_with_.reset();
}

void OpenWindow::take_in_background_work() {
  // A stored scene's size is compared with the viewport's, which is known only after the first frame.
  if (chrome_.viewport.width() == 0) return;
  take_opened_files(workspace_);
  fit_first_view();
  take_late_edits(workspace_);
  jobs_.screenshots.report(chrome_.notices);
  // An edit would be lost under a scene that is still loading, or under the next estimate of a fit. A stream
  // of them would keep a late edit from ever landing.
  if (!files_->loader.status() && !session_.is_edit_unfinished() && jobs_.late_edits.empty())
    edits_.apply(session_, ImGui::IsAnyMouseDown());
}

void OpenWindow::draw_frame() {
  window_.begin_frame();
  jobs_.awaits_study = false;
  jobs_.holds_studies = picture_.awaits_first();
  handle_shortcuts(workspace_);
  draw_layout(panels_, workspace_, seconds_now());
  record_edits(session_, seconds_now());
  window_.store_size(preferences_);
  if (const auto time = preferences_.save_soon(seconds_now())) chrome_.redraws.redraw_at(*time);
  window_.set_title(title_of(session_));
  window_.end_frame([&] { draw_picture(workspace_); });
  // Dialogs are drawn after the notices, so what they post needs another frame.
  if (chrome_.notices.take_news() || is_animating()) chrome_.redraws.redraw_until_settled();
  if (picture_.is_following_gesture()) chrome_.redraws.settle_from(seconds_now() + seconds_before_settling);
}

void OpenWindow::report_state() {
  const ImGuiIO& io = ImGui::GetIO();
  const Camera& camera = session_.scene.camera();
  report_value("camera", fmt::format("{} {} {} {} {} {} {}", camera.azimuth, camera.elevation, camera.roll,
                                     camera.zoom, camera.pan.x, camera.pan.y, camera.pan.z));
  if (session_.has_volume()) report_value("volume", printable(session_.scene.first_volume()->name));
  report_value("window", fmt::format("{} {}", io.DisplaySize.x, io.DisplaySize.y));
  report_value("platform", is_on_wayland() ? "wayland" : "other");
  report_value("pointer", fmt::format("{} {}", io.MousePos.x, io.MousePos.y));
  const bool has_work = files_->loader.status() || !jobs_.late_edits.empty() || jobs_.awaits_study ||
                        jobs_.screenshots.is_busy() || picture_.is_busy() || !jobs_.running.is_zero();
  const bool is_busy = has_work || has_queued_input() || session_.is_playing ||
                       chrome_.redraws.is_due_or_unsettled(seconds_now());
  report_value("busy", is_busy ? "yes" : "no");
  report_.publish();
}

}  // namespace isolens::gui
