// Match a picture: chooses the target, lays it over the picture, and follows the fit.
#include <fmt/format.h>

#include <memory>

#include "gui/common/text.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/jobs/picture_match.h"
#include "gui/panel.h"
#include "gui/session/history.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/layout.h"
#include "gui/window/presenters/texture.h"
#include "gui/window/progress_card.h"
#include "gui/workspace.h"

namespace isolens::gui {
namespace {

/// Shrinks an image to a size that is enough for a screen, and within any driver's limit.
Image screen_sized(Image image) {
  constexpr int longest = 2048;
  const int step = (std::max(image.width, image.height) + longest - 1) / longest;
  if (step == 1) return image;
  Image small{std::max(image.width / step, 1), std::max(image.height / step, 1)};
  for (size_t y = 0; y < static_cast<size_t>(small.height); ++y) {
    for (size_t x = 0; x < static_cast<size_t>(small.width); ++x)
      small.pixels.push_back(image.pixels[(y * image.width + x) * step]);
  }
  return small;
}

/// One match, which lasts from when a target is chosen until its card is closed.
class Matching {
 public:
  Matching(Workspace& workspace, const std::filesystem::path& picture)
      : name_(printable(picture.filename().string())),
        earlier_scene_(workspace.session.scene),
        earlier_fit_window_(workspace.session.fit_window),
        token_(workspace.jobs.running.start()),
        edit_(workspace.session.long_edits.start()),
        fit_(std::in_place, picture, workspace.session.scene, workspace.jobs.backend.choice,
             workspace.jobs.wake) {}

  /// Returns false once the match is over.
  bool draw(Workspace& workspace) {
    const bool has_same_volume = workspace.session.scene.sources == earlier_scene_.sources;
    if (fit_ && !has_same_volume) fit_->stop();
    if (fit_ && !follow(workspace, has_same_volume)) return false;
    if (!has_same_volume) return fit_.has_value();
    if (!fit_ && is_undone(workspace)) return false;
    draw_target(workspace);
    return draw_card(workspace);
  }

 private:
  /// Returns false if the fit has failed.
  bool follow(Workspace& workspace, bool may_edit) {
    const bool is_done = fit_->is_done();
    try {
      if (auto target = fit_->take_target()) {
        target_size_ = {target->width, target->height};
        const Image shown = screen_sized(std::move(*target));
        target_.upload({shown.width, shown.height}, shown.pixels.data());
      }
      std::optional<Scene> scene = fit_->take_scene();
      if (is_done) {
        result_ = fit_->take_result().descended;
        scene = result_->scene;
      }
      if (scene && may_edit) {
        workspace.session.scene = *scene;
        workspace.session.fit_window = false;
      }
    } catch (const Cancelled&) {
      result_.reset();
    } catch (const std::exception& error) {
      workspace.chrome.notices.post(Notice::Kind::error, "match", "Could not match " + name_,
                                    cause_of(error));
      if (may_edit) restore(workspace);
      return false;
    }
    if (is_done) {
      fit_.reset();
      token_.reset();
      edit_.reset();
    }
    return true;
  }

  bool is_undone(const Workspace& workspace) const {
    const Scene& scene = workspace.session.scene;
    return workspace.session.history.can_go(History::Direction::redo) &&
           scene.camera() == earlier_scene_.camera() && scene.surfaces() == earlier_scene_.surfaces();
  }

  void restore(Workspace& workspace) const {
    workspace.session.scene = earlier_scene_;
    workspace.session.fit_window = earlier_fit_window_;
  }

  void draw_target(const Workspace& workspace) const {
    const Placement placement = picture_placement(workspace);
    if (placement.image_size != target_size_ || target_.size().x == 0) return;
    const PixelRect& whole = placement.whole;
    ImGui::GetBackgroundDrawList()->AddImage(static_cast<ImTextureID>(target_.id()),
                                             window_point(whole.left, whole.top),
                                             window_point(whole.right, whole.bottom), {0, 0}, {1, 1},
                                             IM_COL32(255, 255, 255, static_cast<int>(255 * opacity_)));
  }

  void draw_result() const {
    if (!result_) return;
    text(fmt::format("Error {:.1f}%, overlap {:.1f}%", 100 * result_->error, 100 * result_->overlap),
         result_->is_close() ? colours::success : colours::warning);
    if (!result_->is_close()) paragraph(fit::poor_match_advice, colours::muted);
  }

  std::string_view state() const {
    if (fit_) return "Matching";
    if (!result_) return "Stopped matching";
    return result_->is_close() ? "Matched" : "Poorly matched";
  }

  bool draw_card(Workspace& workspace) {
    const Area area = viewport_area();
    begin_card("match", area.corner + ImVec2(px(12), area.size.y - px(12)), {0, 1},
               std::min(px(320), area.size.x - px(24)));
    strong_text(elided(fmt::format("{} {}", state(), name_), rest_of_row()));
    report_value("match", state());
    if (fit_) progress_bar(workspace, fit_->fraction());
    draw_result();
    const ValueControl control{
        "Target", "How strongly the target shows over the picture.", {.min = 0, .max = 1}};
    opacity_ = slider_row(control, opacity_, workspace.chrome.notices).value_or(opacity_);

    bool is_open = true;
    if (fit_) {
      if (button("Stop", shared_width(1), "Keeps the best view so far.")) fit_->stop();
    } else {
      const float width = shared_width(2);
      if (button("Save scene", width, "Save this view as a scene file."))
        run_command(workspace, "Save the scene…");
      ImGui::SameLine();
      is_open &= !primary_button("Done", width,
                                 "Put the target away. Undo goes back to the view from before the match.");
    }
    ImGui::End();
    return is_open;
  }

  std::string name_;
  Scene earlier_scene_;
  bool earlier_fit_window_;
  Texture target_;
  glm::ivec2 target_size_{0};
  double opacity_ = 0.5;
  std::optional<fit::Match> result_;
  JobToken token_, edit_;
  std::optional<PictureMatch> fit_;
};

class MatchDialog {
 public:
  void open(const Workspace& workspace) {
    dialog_.show({.title = "Choose a picture of this volume",
                  .verb = "Match",
                  .filter = {.extensions = {".png"}},
                  .folder = folder_beside(workspace.session.scene.first_volume()->source)});
  }

  void draw(Workspace& workspace) {
    if (const auto picture = dialog_.draw()) {
      workspace.chrome.notices.dismiss("match");
      workspace.session.is_playing = false;
      matching_ = std::make_unique<Matching>(workspace, *picture);
    }
    if (matching_ && !matching_->draw(workspace)) matching_.reset();
  }

 private:
  FileDialog dialog_;
  std::unique_ptr<Matching> matching_;
};

}  // namespace

Panel match_dialog() {
  return make_dialog<MatchDialog>({"Match a picture…", Command::Menu::scene, {}, has_surface});
}

}  // namespace isolens::gui
