// The bar beneath the picture of a scene with keyframes, which plays and scrubs their movie.
#include "scene/time/movie.h"

#include <algorithm>

#include "gui/actions/keyframes.h"
#include "gui/panel.h"
#include "gui/session/session.h"
#include "gui/widgets/icon_button.h"
#include "gui/widgets/text_items.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/window/desktop.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// Marks each keyframe over the slider that was drawn last.
void draw_keyframe_marks(const Scene& scene, double length) {
  const ImVec2 low = ImGui::GetItemRectMin();
  const ImVec2 high = ImGui::GetItemRectMax();
  const float inset = px(7);
  for (const Keyframe& keyframe : scene.keyframes()) {
    const ImVec2 tip(std::lerp(low.x + inset, high.x - inset, static_cast<float>(keyframe.seconds / length)),
                     low.y + px(5));
    ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip + px(-5, -8), tip + px(5, -8), colours::warning);
  }
}

class MovieBar {
 public:
  void draw(Workspace& workspace) {
    MoviePlayer& player = workspace.chrome.movie;
    const double length = movie_seconds(workspace.session.scene);
    if (icon_button("Play the movie", player.playing ? Icon::pause : Icon::play,
                    "Play or pause the movie.")) {
      start_time_ = seconds_now() - (player.seconds < length ? player.seconds : 0);
      player.playing = player.playing ? JobToken() : workspace.session.long_edits.start();
    }
    ImGui::SameLine();
    const float beside_slider = px(64 + 96) + text_width("s") + 3 * ImGui::GetStyle().ItemSpacing.x;
    const double end = std::max({length, player.seconds, 1.0});
    std::optional<double> chosen = slider({"Movie", "The moment that is shown.", {.max = end}},
                                          player.seconds, rest_of_row() - beside_slider);
    draw_keyframe_marks(workspace.session.scene, end);
    ImGui::SameLine();
    if (const auto typed = number_field({"Movie", "The moment in seconds.", {.max = Keyframe::latest}},
                                        player.seconds, px(64), workspace.chrome.notices))
      chosen = typed;
    ImGui::SameLine();
    text("s", colours::muted);
    ImGui::SameLine();
    if (button("Store here", px(96), "Make the picture as it is now the keyframe of this moment."))
      store_moment(workspace, player.seconds);

    if (chosen) player.playing.reset();
    if (player.playing) {
      chosen = std::min(seconds_now() - start_time_, length);
      workspace.chrome.redraws.redraw_at(seconds_now() + 1.0 / 60);
      if (chosen == length) player.playing.reset();
    }
    // Hundredths keep the times of keyframes tidy.
    if (chosen) show_moment(workspace, chosen == length ? length : std::round(*chosen * 100) / 100);
    report_value("movie playing", player.playing ? "yes" : "no");
  }

 private:
  double start_time_ = 0;
};

}  // namespace

Panel movie_panel() { return make_panel<MovieBar>(Place::movie_bar, "Movie bar"); }

}  // namespace isolens::gui
