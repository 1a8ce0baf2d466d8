// The bar beneath the picture of a series, which plays, steps and scrubs it and sets its speed.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "gui/actions/frames.h"
#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/session/playback.h"
#include "gui/state/preferences.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/icon_button.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/window.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"

namespace isolens::gui {
namespace {

constexpr std::array rates{1.0, 2.0, 5.0, 10.0, 15.0, 24.0, 30.0, 60.0};
constexpr int frames_ahead = 2;

void draw_buttons(Workspace& workspace, bool has_steps) {
  if (icon_button("Play", workspace.session.is_playing ? Icon::pause : Icon::play, "Play or pause (Space)."))
    workspace.session.is_playing = !workspace.session.is_playing;
  report_value("playing", workspace.session.is_playing ? "yes" : "no");
  if (!has_steps) return;
  ImGui::SameLine(0, px(4));
  if (icon_button("Previous frame", Icon::step_back, "The frame before (Left).")) go_by_frames(workspace, -1);
  ImGui::SameLine(0, px(4));
  if (icon_button("Next frame", Icon::step_on, "The frame after (Right).")) go_by_frames(workspace, 1);
}

void draw_rate(Workspace& workspace, float width) {
  const auto text_of = [](size_t row) { return fmt::format("{} fps", rates[row]); };
  const auto current = static_cast<size_t>(
      std::ranges::lower_bound(rates, playback_rate(workspace.chrome.preferences)) - rates.begin());
  const auto chosen = choice_list("Speed", text_of(current), rates.size(), text_of, current, width,
                                  "Frames a second. None is skipped, so a slow computer may show fewer.");
  if (chosen) workspace.chrome.preferences.set(playback_rate_name, rates[*chosen]);
}

void draw_controls(Workspace& workspace, const Series& series) {
  const Volume& volume = *series.volume;
  const float room = rest_of_row();
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const bool is_wide = room > px(560);
  const bool has_names = std::ssize(volume.frame_names) == series.length;
  const std::string count = is_wide ? fmt::format("of 0–{}", series.length - 1) : "";
  const float field_width = text_width(std::to_string(series.length)) + px(24);
  const float name_width = std::min(std::floor(room * 0.22F), px(160));
  // Channels are chosen among, and not played.
  const bool plays = volume.time_steps() > 1;
  const float rate_width = px(78);
  const float beside_slider = field_width + gap + (plays ? rate_width + gap : 0) +
                              (is_wide ? text_width(count) + gap : 0) + (has_names ? name_width + gap : 0);
  const auto show = [&](auto frame) {
    if (frame) go_by_frames(workspace, static_cast<int>(*frame) - series.frame);
  };

  if (plays) {
    draw_buttons(workspace, is_wide);
  } else {
    ImGui::AlignTextToFramePadding();
    text("Channel", colours::muted);
    workspace.session.is_playing = false;
  }
  const ValueControl control{
      "Frame", scene_field("frame").help, {.max = series.length - 1.0, .whole_numbers = true}};
  ImGui::SameLine();
  show(slider(control, series.frame, rest_of_row() - beside_slider));
  if (ImGui::IsItemActive()) workspace.session.is_playing = false;
  ImGui::SameLine();
  show(number_field(control, series.frame, field_width, workspace.chrome.notices));
  if (ImGui::IsItemActive()) workspace.session.is_playing = false;
  if (is_wide) {
    ImGui::SameLine();
    text(count, colours::muted);
  }
  if (has_names) {
    const auto name_of = [&](size_t frame) { return printable(volume.frame_names[frame]); };
    ImGui::SameLine();
    show(choice_list("Frame name", name_of(series.frame), volume.frame_names.size(), name_of, series.frame,
                     name_width, "What the file calls this frame."));
  }
  if (!plays) return;
  ImGui::SameLine();
  draw_rate(workspace, rate_width);
}

class Timeline {
 public:
  void operator()(Workspace& workspace) {
    // Playback stops at a frame that cannot be drawn, so that its message stays.
    if (const std::optional<Scene> failed = workspace.picture.take_failed_scene()) {
      copy_frames(*failed, workspace.session.scene);
      workspace.session.is_playing = false;
    }
    const Series series = *find_series(workspace.session.scene, workspace.session.selected_surface);
    draw_controls(workspace, series);
    if (workspace.session.is_playing) {
      play(workspace, series);
    } else {
      clock_.stop();
    }
  }

 private:
  void play(Workspace& workspace, const Series& series) {
    const auto& requested = workspace.picture.requested();
    const auto asked = requested ? find_series(*requested, workspace.session.selected_surface) : std::nullopt;
    const bool is_ready = asked && asked->frame == series.frame;
    const double now = seconds_now();
    if (clock_.tick(now, playback_rate(workspace.chrome.preferences), is_ready)) {
      step_frames(workspace.session.scene, series, 1);
      std::vector<Scene> upcoming(frames_ahead, workspace.session.scene);
      for (int i = 0; i < frames_ahead; ++i) step_frames(upcoming[i], series, i + 1);
      workspace.picture.load_ahead(std::move(upcoming));
    }
    // While the frame is overdue, the renderer wakes the window.
    if (const double due = clock_.due().value_or(now); due > now) workspace.chrome.redraws.redraw_at(due);
  }

  PlaybackClock clock_;
};

}  // namespace

Panel timeline_panel() { return {Place::timeline, "Timeline", Timeline()}; }

}  // namespace isolens::gui
