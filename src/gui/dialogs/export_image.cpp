// The dialog that exports a picture of any size, or an animation.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "base/errors.h"
#include "export/video.h"
#include "gui/actions/sharing.h"
#include "gui/common/text.h"
#include "gui/dialogs/parts/export_preview.h"
#include "gui/dialogs/parts/export_progress.h"
#include "gui/dialogs/parts/export_settings.h"
#include "gui/dialogs/parts/file_dialog.h"
#include "gui/panel.h"
#include "gui/state/preferences.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/dialogs.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/figure/layout.h"
#include "scene/time/movie.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

constexpr float preview_side = 380;
/// This includes the margins inside and outside the dialog.
constexpr float height_of_title_and_buttons = 144;

template <class Number>
bool number_row(Workspace& workspace, const ValueControl& control, Number& number) {
  const auto value = slider_row(control, number, workspace.chrome.notices);
  if (value) number = static_cast<Number>(*value);
  return value.has_value();
}

/// A sweep moves the first surface.
Statistics swept_values(const Scene& scene) {
  return scene.volume(scene.surfaces().front().source)->known_statistics();
}

/// The value is nothing for a still picture.
using KindChoice = Choice<std::optional<Animation::Kind>>;

std::vector<KindChoice> kinds_for(const Scene& scene) {
  using enum Animation::Kind;
  std::vector<KindChoice> kinds{{std::nullopt, "Image"}, {turntable, "Turntable"}};
  if (std::ranges::any_of(scene.surfaces(), &Surface::visible)) kinds.push_back({level_sweep, "Sweep"});
  if (picture_count(scene, {.kind = time_series}) > 1) kinds.push_back({time_series, "Frames"});
  if (movie_seconds(scene) > 0) kinds.push_back({keyframes, "Movie"});
  return kinds;
}

class ExportDialog {
 public:
  void open(Workspace& workspace) {
    // What is saved is the frame that was up when it was asked for.
    workspace.session.is_playing = false;
    workspace.chrome.movie.playing.reset();
    adopt_unmoved_settings(workspace.session.scene);
    if (progress_.is_running()) {
      workspace.chrome.notices.post(Notice::Kind::hint, "image", "An export is still running",
                                    "Wait for it, or cancel it.");
    } else if (!is_open_) {
      start_from(workspace.session.scene);
    }
  }

  void open_for(Workspace& workspace, Animation::Kind kind) {
    choose_kind(workspace, kind);
    open(workspace);
  }

  void draw(Workspace& workspace) {
    preview_.collect(workspace);
    if (!is_open_ && !files_.is_open()) preview_.forget();
    if (begin_dialog("Export image", is_open_, {px(800), 0})) {
      draw_contents(workspace);
      ImGui::EndPopup();
    }
    const bool was_naming = files_.is_open();
    if (const auto path = files_.draw()) {
      start(workspace, *path);
    } else if (was_naming && !files_.is_open()) {
      is_open_ = true;
    }
    progress_.draw(workspace, "Exporting");
  }

 private:
  void start_from(const Scene& scene) {
    is_open_ = true;
    has_ffmpeg_ = can_make_video();
    if (size_choice_ == SizeChoice::none) take_size_of(scene);
    settings_.is_transparent = scene.background.alpha == 0;
    if (!scene.surfaces().empty()) start_sweep_from(scene);
    shown_picture_ = 0;
  }

  void take_size_of(const Scene& scene) {
    settings_ = {scene.width, scene.height, scene.samples, settings_.is_transparent, settings_.dots_per_inch};
    if (!is_animated_) settings_.suit_figure(scene);
  }

  void choose_kind(const Workspace& workspace, std::optional<Animation::Kind> chosen) {
    const bool was_animated = std::exchange(is_animated_, chosen.has_value());
    animation_.kind = chosen.value_or(animation_.kind);
    if (is_animated_ == was_animated) return;
    // A size that was good enough for a movie is too coarse for a figure, and one for print too large for a
    // movie.
    if (size_choice_ == SizeChoice::for_both_kinds) return;
    size_choice_ = SizeChoice::none;
    const int samples = settings_.samples;
    take_size_of(workspace.session.scene);
    settings_.samples = samples;
  }

  void start_sweep_from(const Scene& scene) {
    const Surface& surface = scene.surfaces().front();
    const Statistics values = swept_values(scene);
    animation_.first_level = surface.level;
    const double halfway = (surface.level + (surface.inside == Inside::below ? values.min : values.max)) / 2;
    // The last level gets few digits so that it fits its field, unless the first lies too near for that.
    const double rounded = round_to_digits(halfway, 3).value_or(halfway);
    animation_.last_level =
        std::abs(rounded - halfway) < std::abs(halfway - surface.level) / 10 ? rounded : halfway;
  }

  bool is_video() const { return is_animated_ && wants_video_ && has_ffmpeg_; }

  Scene exported_scene(const Workspace& workspace) const {
    ExportSettings settings = settings_;
    settings.is_transparent &= !is_video();
    Scene scene = settings.applied_to(workspace.session.scene);
    if (!is_animated_ && !figure_graphics(scene).empty()) size_type_for(scene, settings.dots_per_inch);
    return scene;
  }

  void draw_print(Workspace& workspace) {
    constexpr std::array labels{"90 mm", "140 mm", "180 mm"};
    constexpr std::array widths{90, 140, 180};
    size_t current = 0;
    while (current < widths.size() && settings_.pixels_for(widths[current]) != settings_.width) ++current;
    start_row("Print");
    std::optional<size_t> chosen =
        segmented(labels, current, "The width of one, one and a half or two columns of a journal.");

    start_row("");
    const ValueControl control{"Resolution",
                               "The dots per inch that the PNG states. Most journals ask for 300.",
                               {.min = PngOptions::least_dots_per_inch,
                                .max = PngOptions::most_dots_per_inch,
                                .whole_numbers = true}};
    if (const auto typed = number_field(control, settings_.dots_per_inch, px(64), workspace.chrome.notices)) {
      settings_.dots_per_inch = static_cast<int>(*typed);
      // A column's width stays what it is.
      if (current < widths.size()) chosen = current;
    }
    ImGui::SameLine();
    text("dpi, which gives " + settings_.printed_size(), colours::muted);
    if (!chosen) return;
    settings_.set_width(settings_.pixels_for(widths[*chosen]));
    size_choice_ = SizeChoice::for_this_kind;
  }

  void draw_size(Workspace& workspace) {
    const SceneField& size = scene_field("size");
    const SliderScale sides{.min = size.min, .max = size.max, .knee = 400, .whole_numbers = true};
    const bool has_new_width = number_row(workspace, {"Width ", size.help, sides}, settings_.width);
    if (number_row(workspace, {"Height ", size.help, sides}, settings_.height) || has_new_width)
      size_choice_ = SizeChoice::for_both_kinds;
    start_row("Window");
    constexpr std::array labels{"1×", "2×", "4×", "8×"};
    const Scene& scene = workspace.session.scene;
    const auto scaled = [](int side, size_t step) { return side << step; };
    size_t current = 0;
    while (current < labels.size() && (scaled(scene.width, current) != settings_.width ||
                                       scaled(scene.height, current) != settings_.height))
      ++current;
    if (const auto step = segmented(labels, current, "A multiple of the size of the window's image.")) {
      const double factor =
          std::min<double>(scaled(1, *step), size.max / std::max(scene.width, scene.height));
      settings_.width = static_cast<int>(std::lround(scene.width * factor));
      settings_.height = static_cast<int>(std::lround(scene.height * factor));
      size_choice_ = *step > 0 ? SizeChoice::for_both_kinds : SizeChoice::none;
    }
    if (!is_video()) draw_print(workspace);
    const SceneField& samples = scene_field("samples");
    number_row(workspace,
               {"Samples ", samples.help, {.min = samples.min, .max = samples.max, .whole_numbers = true}},
               settings_.samples);
  }

  void draw_switches(Workspace& workspace) {
    const float second_column = ImGui::GetCursorPosX() + rest_of_row() / 2;
    const auto next_column = [&] {
      ImGui::SameLine();
      ImGui::SetCursorPosX(second_column);
    };
    checkbox("With the gizmo", workspace.session.scene.view().gizmo, scene_field("gizmo").help);
    next_column();
    checkbox("With a scale bar", workspace.session.scene.view().scale_bar, scene_field("scale-bar").help);
    if (has_scale_bar_in_perspective(workspace.session.scene.view()))
      paragraph("In perspective the scale bar is true at one depth only.", colours::warning);
    ImGui::BeginDisabled(is_video());
    checkbox("Transparent", settings_.is_transparent, "Leave out the background.");
    next_column();
    ImGui::BeginDisabled(!can_be_stored(workspace.session.scene));
    checkbox("Embed the scene", workspace.jobs.screenshots.embeds_scene,
             "A PNG that holds its scene opens as this view again. The scene has the volume's path, which "
             "may hold a patient's name. F12 follows this too.");
    ImGui::EndDisabled();
    ImGui::EndDisabled();
  }

  std::optional<Animation::Kind> kind() const {
    return is_animated_ ? std::optional(animation_.kind) : std::nullopt;
  }

  void draw_kind(const Workspace& workspace, const std::vector<KindChoice>& kinds) {
    const auto chosen = segmented_choice(kinds, std::make_optional(kind()),
                                         "One picture, a turn about the z axis, a change of level, each "
                                         "frame of a series, or the movie of the keyframes.");
    if (chosen) choose_kind(workspace, *chosen);
  }

  void draw_animation(Workspace& workspace) {
    if (!is_rate_chosen_) {
      animation_.pictures_per_second = animation_.kind == Animation::Kind::time_series
                                           ? playback_rate(workspace.chrome.preferences)
                                           : Animation().pictures_per_second;
    }
    if (animation_.kind == Animation::Kind::level_sweep) {
      const Statistics values = swept_values(workspace.session.scene);
      const SliderScale levels{.min = values.min, .max = values.max};
      if (number_row(workspace, {"From", "The first picture's level.", levels, true}, animation_.first_level))
        shown_picture_ = 0;
      if (number_row(workspace, {"To", "The last picture's level.", levels, true}, animation_.last_level))
        shown_picture_ = Animation::most_pictures;
    }
    const bool is_movie = animation_.kind == Animation::Kind::keyframes;
    if (animation_.kind != Animation::Kind::time_series && !is_movie) {
      const SliderScale counts{.min = 2, .max = Animation::most_pictures, .knee = 30, .whole_numbers = true};
      number_row(workspace, {"Pictures", "How many pictures there are.", counts}, animation_.pictures);
    }
    start_row("Save as");
    constexpr std::array formats{"Numbered PNGs", "Video"};
    if (!has_ffmpeg_) {
      text("PNGs. A video needs ffmpeg.", colours::muted);
    } else if (const auto format = segmented(formats, wants_video_ ? 1 : 0)) {
      wants_video_ = *format == 1;
    }
    report_value("export rate", format_number(animation_.pictures_per_second));
    if (!is_video() && !is_movie) return;
    const SliderScale rates{.min = 1, .max = Animation::highest_rate, .knee = 30, .whole_numbers = true};
    is_rate_chosen_ |=
        number_row(workspace, {"Rate", "Pictures a second.", rates}, animation_.pictures_per_second);
    const int pictures = picture_count(workspace.session.scene, animation_);
    const std::string length =
        fmt::format("{} pictures, {} a second: {} s", format_count(pictures), animation_.pictures_per_second,
                    format_number(pictures / animation_.pictures_per_second, 3));
    start_row("");
    text(length, colours::muted);
  }

  void draw_preview(Workspace& workspace, float side) {
    Scene scene = exported_scene(workspace);
    const int last = is_animated_ ? picture_count(scene, animation_) - 1 : 0;
    shown_picture_ = std::min(shown_picture_, last);
    try {
      if (is_animated_) scene = animated_scene(scene, animation_, shown_picture_);
    } catch (const UsageError& error) {
      workspace.chrome.notices.post(Notice::Kind::error, "movie", "That moment cannot be shown",
                                    error.what());
    }
    preview_.draw(workspace, scene, side);
    if (last == 0) return;
    const ValueControl control{"Preview",
                               "The picture that is previewed.",
                               {.max = static_cast<double>(last), .whole_numbers = true}};
    shown_picture_ = static_cast<int>(slider(control, shown_picture_, side).value_or(shown_picture_));
  }

  void draw_contents(Workspace& workspace) {
    const std::vector<KindChoice> kinds = kinds_for(workspace.session.scene);
    is_animated_ &= std::ranges::count(kinds, kind(), &KindChoice::value) > 0;
    strong_text("Export an image or an animation", text_size::title);
    ImGui::Spacing();
    // In a low window the preview shrinks and the settings scroll, so that the buttons stay in sight.
    const float room = std::max(ImGui::GetIO().DisplaySize.y - px(height_of_title_and_buttons), px(120));
    const float beside_slider = room - (is_animated_ ? ImGui::GetFrameHeightWithSpacing() : 0);
    ImGui::BeginGroup();
    draw_preview(workspace, std::floor(std::min({px(preview_side), rest_of_row() / 2, beside_slider})));
    ImGui::EndGroup();
    ImGui::SameLine(0, px(20));
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, room});
    ImGui::BeginChild("settings", {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_NavFlattened,
                      ImGuiWindowFlags_NoBackground);
    draw_kind(workspace, kinds);
    draw_size(workspace);
    draw_switches(workspace);
    if (is_animated_) draw_animation(workspace);
    ImGui::EndChild();

    ImGui::Spacing();
    const bool is_movie = kind() == Animation::Kind::keyframes;
    ImGui::BeginDisabled((is_animated_ && !is_movie) || !can_be_stored(workspace.session.scene));
    if (button("Copy as command", 0, "Copy the isolens render line that makes this image.")) {
      copy_as_command(workspace, exported_scene(workspace),
                      is_movie ? fmt::format(" --movie --fps {}", animation_.pictures_per_second)
                               : fmt::format(" --dpi {}{}", settings_.dots_per_inch,
                                             workspace.jobs.screenshots.embeds_scene ? "" : " --no-scene"));
    }
    ImGui::EndDisabled();
    const Answer answer = draw_answers("Export…");
    if (answer == Answer::cancel) is_open_ = false;
    if (answer == Answer::accept) ask_for_name(workspace);
  }

  void ask_for_name(const Workspace& workspace) {
    is_open_ = false;
    using Extensions = std::vector<std::string>;
    const Extensions extensions = is_video() ? Extensions{".mp4", ".webm"} : Extensions{".png"};
    if (folder_.empty()) folder_ = workspace.jobs.screenshots.folder;
    files_.show({.title = is_animated_ && !is_video() ? "Name the images; each gets a number" : "Export",
                 .verb = "Save",
                 .filter = {.extensions = extensions, .is_saving = true},
                 .folder = folder_,
                 .name = screenshot_stem(workspace.session.scene.first_volume()->name) + extensions.front(),
                 .scene = &workspace.session.scene});
  }

  void start(Workspace& workspace, const std::filesystem::path& path) {
    folder_ = path.parent_path();
    if (size_choice_ != SizeChoice::none) size_choice_ = SizeChoice::for_this_kind;
    progress_.start(
        workspace, exported_scene(workspace), is_animated_ ? std::optional(animation_) : std::nullopt, path,
        PngOptions{workspace.jobs.screenshots.embeds_scene && can_be_stored(workspace.session.scene),
                   1.0 * settings_.dots_per_inch});
  }

  bool is_open_ = false;
  ExportSettings settings_;
  /// Until the user chooses a size, it follows the window's image. One that was chosen for print, or has
  /// been exported, does not pass between images and animations.
  enum class SizeChoice : uint8_t { none, for_this_kind, for_both_kinds };
  SizeChoice size_choice_ = SizeChoice::none;
  bool is_rate_chosen_ = false;
  bool is_animated_ = false;
  Animation animation_;
  bool wants_video_ = true;
  bool has_ffmpeg_ = false;
  int shown_picture_ = 0;
  ExportPreview preview_;
  FileDialog files_;
  std::filesystem::path folder_;
  ExportProgress progress_;
};

}  // namespace

Panel export_image_dialog() {
  const auto dialog = std::make_shared<ExportDialog>();
  Panel panel = make_dialog({"Export an image or an animation…", Command::Menu::scene, "Ctrl+I"}, dialog);
  const auto add_command = [&](const char* name, Animation::Kind kind) {
    panel.commands.push_back(
        {.name = name, .run = [dialog, kind](Workspace& workspace) { dialog->open_for(workspace, kind); }});
  };
  add_command("Export the movie", Animation::Kind::keyframes);
  add_command("Export the series", Animation::Kind::time_series);
  return panel;
}

}  // namespace isolens::gui
