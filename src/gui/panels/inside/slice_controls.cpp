#include "gui/panels/inside/slice_controls.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <ranges>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/session/slice_edits.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/renderings.h"
#include "scene/views/slice_navigation.h"
#include "volume/levels/typed_level.h"
#include "volume/slice_plane.h"

namespace isolens::gui {
namespace {

struct TissueWindow {
  const char* name;
  /// Both are in Hounsfield units.
  double width, centre;
};

constexpr auto tissue_windows = std::to_array<TissueWindow>({{"Soft tissue", 400, 40},
                                                             {"Brain", 80, 40},
                                                             {"Liver", 150, 60},
                                                             {"Lung", 1500, -600},
                                                             {"Bone", 1800, 400}});

glm::dvec2 window_about(double centre, double width) { return {centre - width / 2, centre + width / 2}; }

UsualWindows study_windows(const Volume& volume, const int& frame, const UsualWindows* earlier,
                           Progress& progress) {
  // A series on disk is not read through for this.
  if (volume.is_on_demand()) volume.statistics(frame, progress);
  const Statistics values =
      volume.is_on_demand() ? volume.known_statistics() : volume.overall_statistics(progress);
  return {first_window(volume, frame),
          {values.min, values.max},
          earlier != nullptr ? earlier->is_ct : is_in_hounsfield_units(volume)};
}

void draw_volume_choice(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const std::vector<SceneSource> sources = sources_with_voxels(scene);
  const SourceId sliced = scene.slices().source;
  const size_t current = std::ranges::find(sources, sliced, &SceneSource::id) - sources.begin();
  if (sources.size() == 1 && current == 0) return;
  const auto name_of = [&](size_t row) { return printable(sources[row].volume->name); };
  start_row("Volume");
  const auto chosen = choice_list("Sliced volume", printable(scene.volume(sliced)->name), sources.size(),
                                  name_of, current, rest_of_row(), "The volume that is sliced.");
  if (!chosen) return;
  edit_with_voxels(workspace,
                   {[source = sources[*chosen].id](Scene& changed) { slice_instead(changed, source); }});
}

void draw_cursor(Workspace& workspace, const Volume& volume) {
  for (const NamedAxis& named : named_axes(volume) | std::views::reverse) {
    const ValueControl control{
        .name = fmt::format("{}{}", volume.is_lps ? "" : "Slice ", named.plane),
        .help = "The slice, counted from 0. The wheel over its view steps through them.",
        .scale = {.min = 0, .max = volume.dims[named.axis] - 1.0, .whole_numbers = true},
        .colour = to_imgui(named.colour)};
    if (const auto index =
            slider_row(control, slice_cursor(workspace.session.scene)[named.axis], workspace.chrome.notices))
      go_to_slice(workspace.session.scene, named.axis, *index);
  }
}

void draw_zoom(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const SceneField& field = scene_field("slice-zoom");
  const ValueControl control{
      .name = "Zoom",
      .help =
          "Magnify the slices about the cursor. On a slice, Ctrl+wheel zooms, Shift+drag pans, and F shows "
          "all of it again.",
      .scale = {.min = field.min, .max = field.max, .knee = 0.1}};
  const double shown = std::round(scene.view().slices.zoom * 100) / 100;
  if (const auto zoom = slider_row(control, shown, workspace.chrome.notices)) {
    zoom_slices(scene, *zoom, slice_cursor(scene));
  }
}

/// `usual` is the volume's first window, about which the sliders have their range.
void draw_window(Workspace& workspace, const glm::dvec2& usual) {
  glm::dvec2& window = workspace.session.scene.slices().window;
  const double span = usual.y - usual.x;
  const double centre = (window.x + window.y) / 2;
  const ValueControl width_control{
      .name = "Window",
      .help = "The range of values from black to white. A right drag across a slice sets it too.",
      .scale = {.min = 0, .max = 3 * span, .knee = span / 8},
      .is_unbounded = true};
  if (const auto width = slider_row(width_control, window.y - window.x, workspace.chrome.notices))
    window = window_about(centre, *width);
  const ValueControl centre_control{
      .name = "Centre",
      .help = "The window's level: the value that is mid grey. A right drag up or down a slice sets it too.",
      .scale = {.min = usual.x - span / 4, .max = usual.y + span / 4},
      .is_unbounded = true};
  if (const auto level = slider_row(centre_control, centre, workspace.chrome.notices))
    window = window_about(*level, window.y - window.x);
}

void draw_window_presets(Scene& scene, const UsualWindows& windows) {
  const auto offer = [&](const char* name, const glm::dvec2& window) {
    const std::string note = fmt::format("{} to {}", format_number(window.x, 4), format_number(window.y, 4));
    if (menu_row(name, note, window == scene.slices().window)) scene.slices().window = window;
  };
  offer("Automatic", windows.automatic);
  offer("Whole range", windows.whole_range);
  if (!windows.is_ct) return;
  ImGui::Separator();
  for (const TissueWindow& tissue : tissue_windows)
    offer(tissue.name, window_about(tissue.centre, tissue.width));
}

void draw_axes_choice(const char* label, Axes& axes, const Volume& volume, float width,
                      std::string_view help) {
  if (!begin_dropdown(label, width, help)) return;
  for (const NamedAxis& named : named_axes(volume) | std::views::reverse) {
    bool is_on = has_axis(axes, named.axis);
    if (checkbox(fmt::format("{} {}", named.plane, volume.is_lps ? "plane" : "axis").c_str(), is_on, help))
      axes = static_cast<Axes>(static_cast<int>(axes) ^ (1 << named.axis));
  }
  ImGui::EndPopup();
}

}  // namespace

SliceControls::SliceControls() : first_frame_(study_windows), shown_frame_(study_windows) {}

void SliceControls::draw(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  draw_volume_choice(workspace);
  const SceneSource& source = source_of(scene, scene.slices().source);
  const std::shared_ptr<const Volume>& volume = source.volume;
  first_frame_.follow(source, 0, workspace.jobs);
  const UsualWindows* const first = first_frame_.findings();
  draw_cursor(workspace, *volume);
  if (scene.view().slices.shown) draw_zoom(workspace);
  // Until the sliders have their range, a drag would set a window far from the data.
  ImGui::BeginDisabled(first == nullptr);
  const bool has_window = !slices_show_channels(scene);
  if (has_window) draw_window(workspace, first != nullptr ? first->automatic : glm::dvec2(0, 1));
  ImGui::EndDisabled();

  const float width = shared_width(3);
  if (has_window &&
      begin_dropdown("Windows", width + px(8), "Usual windows, with those for the tissues of a CT scan.")) {
    shown_frame_.follow(source, sliced_frame(scene), workspace.jobs);
    if (const UsualWindows* const windows = shown_frame_.findings()) {
      draw_window_presets(scene, *windows);
    } else {
      text(shown_frame_.failure().empty() ? "…" : printable(shown_frame_.failure()), colours::faint);
    }
    ImGui::EndPopup();
  }
  if (has_window) ImGui::SameLine();
  draw_axes_choice("MIP", scene.view().slices.projected, *volume, shared_width(2),
                   "A maximum-intensity projection: the greatest value along the axis, in place of a slice.");
  ImGui::SameLine();
  draw_axes_choice("In 3D", scene.slices().in_3d, *volume, rest_of_row(),
                   "Draw a slice among the surfaces too.");
  if (volume->is_lps && scene.view().slices.shown)
    checkbox("Left on the left (neurological)", scene.view().slices.is_neurological,
             scene_field("neurological").help);
}

}  // namespace isolens::gui
