#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/panels/surfaces/level_field.h"
#include "gui/panels/surfaces/level_plot.h"
#include "gui/panels/surfaces/surface_list.h"
#include "gui/session/surface_edits.h"
#include "gui/widgets/colour_control.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/scene_fields.h"
#include "scene/scene_volumes.h"
#include "volume/label_map.h"

namespace isolens::gui {
namespace {

void draw_inside_choice(Surface& surface) {
  constexpr std::array labels{"Above", "Below", "Label"};
  constexpr std::array notes{"encloses higher values", "encloses lower values", "encloses equal values"};
  const auto current = static_cast<size_t>(surface.inside);
  if (!begin_dropdown(labels[current], px(80), scene_field("inside").help)) return;
  for (size_t i = 0; i < labels.size(); ++i) {
    if (!menu_row(labels[i], notes[i], i == current)) continue;
    surface.inside = static_cast<Inside>(i);
    if (surface.inside == Inside::label) surface.level = std::round(surface.level);
  }
  ImGui::EndPopup();
}

/// Draws a small round button, whose id is `name`.
bool chip(const std::string& name, std::string_view label, bool is_on, std::string_view help) {
  ImGui::PushStyleColor(ImGuiCol_Button, is_on ? colours::accent_fill : colours::control);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        is_on ? colours::accent_fill_hovered : colours::control_hovered);
  ImGui::PushStyleVar(ImGuiStyleVar_FrameRounding, px(10));
  const bool is_clicked = ImGui::Button(("##" + name).c_str(), {text_width(label) + px(16), px(20)});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  report_control(name);
  report_value(name, label);
  text_over_item(ImGui::GetItemRectMin().x + px(8), label, colours::text);
  tooltip(help);
  return is_clicked;
}

void draw_opacity(Workspace& workspace, bool links_signs) {
  Surface& surface = workspace.session.scene.surfaces[workspace.session.selected()];
  const SceneField& field = scene_field("opacity");
  const ValueControl control{.name = "Opacity",
                             .help = field.help,
                             .scale = {.min = field.min, .max = field.max},
                             .colour = to_imgui(surface.colour)};
  const auto opacity = slider_row(control, surface.opacity, workspace.chrome.notices);
  if (!opacity) return;
  surface.opacity = *opacity;
  if (const auto mirror = mirror_of(workspace.session.scene, workspace.session.selected());
      mirror && links_signs)
    workspace.session.scene.surfaces[*mirror].opacity = *opacity;
}

void draw_radius(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const SceneField& radius = scene_field("point-radius");
  const ValueControl control{"Radius", radius.help, {.min = radius.min, .max = radius.max, .knee = 1}};
  scene.point_radius =
      slider_row(control, scene.point_radius, workspace.chrome.notices).value_or(scene.point_radius);
}

void report_surfaces(const Workspace& workspace) {
  std::string levels;
  for (const Surface& surface : workspace.session.scene.surfaces)
    levels += fmt::format("{}{}", levels.empty() ? "" : " ", surface.level);
  report_value("levels", levels);
  report_value("selected surface", std::to_string(workspace.session.selected() + 1));
}

class SurfacesPanel {
 public:
  void operator()(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    take_resolved_level(workspace);
    workspace.session.selected_surface = workspace.session.selected();
    const auto& shown = workspace.picture.shown();
    const bool shows_these = shown && shown->scene.volumes == scene.volumes &&
                             shown->scene.surfaces.size() == scene.surfaces.size();
    list_.draw(scene, workspace.session.selected_surface,
               shows_these ? shown->empty_surfaces : std::span<const size_t>());
    follow_selection(workspace);

    draw_level_row(workspace);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    const bool is_label = scene.surfaces[workspace.session.selected()].inside == Inside::label;
    if (!is_label) field_.draw_units(scene.surfaces[workspace.session.selected()], study_.findings());
    if (const auto edit = plot_.draw(scene, workspace.session.selected(), study_.findings())) {
      workspace.session.selected_surface = edit->surface;
      if (edit->level) set_level(scene, edit->surface, *edit->level);
    }
    ImGui::PopStyleVar();
    if (!is_label || plot_.zoom()) draw_chips(workspace);
    draw_opacity(workspace, links_signs_);

    constexpr std::array modes{"Surface", "Vertices", "Both"};
    const float width = ImGui::GetContentRegionAvail().x - px(64) - ImGui::GetStyle().ItemSpacing.x;
    if (const auto mode = segmented(modes, static_cast<size_t>(scene.mode), scene_field("mode").help, width))
      scene.mode = static_cast<DrawMode>(*mode);
    ImGui::SameLine();
    draw_add_menu(workspace);
    if (scene.mode != DrawMode::surface) draw_radius(workspace);

    follow_selection(workspace);
    token_ = study_.is_busy() || resolving_ ? workspace.jobs.running.start() : JobToken();
    report_surfaces(workspace);
  }

 private:
  /// A level in sigmas or the like, which takes a pass over the voxels.
  struct Resolving {
    size_t index = 0;
    Surface surface;
    std::shared_ptr<const Volume> volume;
    std::shared_ptr<StoppableJob<Surface>> work;
  };

  void follow_selection(const Workspace& workspace) {
    const Surface& surface = workspace.session.scene.surfaces[workspace.session.selected()];
    const std::shared_ptr<const Volume>& volume = workspace.session.scene.volumes[surface.volume];
    if (!study_.is_of(volume)) plot_.reset_zoom();
    study_.follow(volume, workspace.session.is_playing ? std::nullopt : std::optional(surface.frame),
                  plot_.zoom(), workspace.jobs.wake);
  }

  void set_level(Scene& scene, size_t surface, double level) const {
    if (const auto mirror = mirror_of(scene, surface); mirror && links_signs_)
      scene.surfaces[*mirror].level = 0 - level;
    scene.surfaces[surface].level = level;
  }

  /// In a linked pair, the surface that already encloses that side takes the level.
  void set_level_and_inside(Scene& scene, size_t surface, double level, Inside inside) const {
    const auto mirror = mirror_of(scene, surface);
    if (mirror && links_signs_ && scene.surfaces[*mirror].inside == inside) surface = *mirror;
    scene.surfaces[surface].inside = inside;
    set_level(scene, surface, level);
  }

  void take_resolved_level(Workspace& workspace) {
    if (!resolving_ || !resolving_->work->job.is_done()) return;
    const Resolving asked = *std::exchange(resolving_, std::nullopt);
    Scene& scene = workspace.session.scene;
    try {
      const Surface resolved = asked.work->job.take();
      // A later edit wins.
      if (asked.index >= scene.surfaces.size()) return;
      const Surface& now = scene.surfaces[asked.index];
      if (now.level == asked.surface.level && scene.volumes[now.volume] == asked.volume)
        set_level_and_inside(scene, asked.index, resolved.level, resolved.inside);
    } catch (const std::exception& error) {
      workspace.chrome.notices.post(Notice::Kind::hint, "typed value", "That level cannot be used",
                                    cause_of(error));
    }
  }

  void draw_level_row(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    const size_t index = workspace.session.selected();
    Surface& surface = scene.surfaces[index];
    ImGui::AlignTextToFramePadding();
    text("Level", colours::muted);
    tooltip("The surface runs where the data has this value.");
    ImGui::SameLine();
    draw_inside_choice(surface);
    ImGui::SameLine();
    const float width =
        ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
    const std::optional<TypedLevel> typed =
        field_.draw(surface, study_.findings(), width, workspace.chrome.notices);
    if (typed && typed->unit == LevelUnit::value) {
      set_level(scene, index, typed->number);
    } else if (typed) {
      const std::shared_ptr<const Volume> volume = scene.volumes[surface.volume];
      const auto resolve = [surface, level = *typed, volume](Progress& progress) {
        const Isolevel resolved = resolve_level(level, surface.inside, *volume, surface.frame, progress);
        Surface moved = surface;
        moved.level = resolved.level;
        moved.inside = resolved.inside;
        return moved;
      };
      resolving_ = {index, surface, volume,
                    std::make_shared<StoppableJob<Surface>>(resolve, workspace.jobs.wake)};
    }

    ImGui::SameLine();
    std::array<Colour, 6> palette{};
    for (size_t i = 0; i < palette.size(); ++i) palette[i] = default_surface_colour(i);
    colour_control("Colour", surface.colour, palette, "The surface's colour.");
  }

  /// Draws as many suggestions as fit in `width`.
  void draw_suggestions(Workspace& workspace, const std::vector<SuggestedLevel>& suggestions, float width) {
    Scene& scene = workspace.session.scene;
    const Surface surface = scene.surfaces[workspace.session.selected()];
    const bool has_own_side = std::ranges::count(suggestions, surface.inside, &SuggestedLevel::inside) > 0;
    int number = 0;
    for (const auto& [level, inside, name] : suggestions) {
      if (has_own_side && inside != surface.inside) continue;
      std::string label = name.empty() ? format_number(level, 7) : std::string(name);
      label[0] = static_cast<char>(std::toupper(label[0]));
      width -= text_width(label) + px(16) + px(4);
      if (width < 0) return;
      ImGui::SameLine(0, px(4));
      const std::string help = fmt::format("{} With Shift, add it as another surface.",
                                           name.empty() ? "A level at which the data has a boundary."
                                                        : fmt::format("{} Hounsfield units.", level));
      if (!chip(fmt::format("Suggestion {}", ++number), label, level == surface.level, help)) continue;
      if (ImGui::GetIO().KeyShift) {
        add_surface_like(scene, workspace.session.selected(), level, inside);
        workspace.session.selected_surface = scene.surfaces.size() - 1;
      } else {
        set_level_and_inside(scene, workspace.session.selected(), level, inside);
      }
    }
  }

  void draw_chips(Workspace& workspace) {
    ImGui::PushFont(nullptr, text_size::caption);
    const bool has_mirror = mirror_of(workspace.session.scene, workspace.session.selected()).has_value();
    const float zoom_width = plot_.zoom() ? text_width("Unzoom") + px(16) : 0;
    const float link_width = has_mirror ? text_width("±") + px(16) + (plot_.zoom() ? px(4) : 0) : 0;
    const float room = ImGui::GetContentRegionAvail().x - zoom_width - link_width - px(26);
    ImGui::Dummy(px(20, 20));
    text_over_item(ImGui::GetItemRectMin().x, "Try", colours::muted);
    tooltip("Levels at which the data has boundaries.");
    if (const LevelFindings* findings = study_.findings()) {
      draw_suggestions(workspace, findings->suggested, room);
    } else {
      text_over_item(ImGui::GetItemRectMax().x + px(8), study_.failure().empty() ? "…" : study_.failure(),
                     colours::faint);
    }
    if (plot_.zoom() || has_mirror) align_right(zoom_width + link_width);
    if (plot_.zoom()) {
      if (chip("Unzoom", "Unzoom", false, "Back to the usual range of levels.")) plot_.reset_zoom();
      if (has_mirror) ImGui::SameLine(0, px(4));
    }
    if (has_mirror &&
        chip("Link signs", "±", links_signs_, "Change the level and the opacity of both signs together."))
      links_signs_ = !links_signs_;
    ImGui::PopFont();
  }

  void add_surface(Workspace& workspace, int volume) const {
    Scene& scene = workspace.session.scene;
    const LevelFindings* const findings = study_.findings();
    if (volume == scene.surfaces[workspace.session.selected()].volume && findings != nullptr) {
      const SuggestedLevel free = free_level(scene, workspace.session.selected(), findings->suggested,
                                             findings->range, findings->survey);
      add_surface_like(scene, workspace.session.selected(), free.level, free.inside);
    } else {
      const SuggestedSurface first = scene.volumes[volume]->suggested_surfaces().front();
      scene.surfaces.push_back({.volume = volume,
                                .level = first.level,
                                .inside = first.inside,
                                .colour = unused_surface_colour(scene)});
    }
    workspace.session.selected_surface = scene.surfaces.size() - 1;
  }

  void draw_add_menu(Workspace& workspace) const {
    if (!begin_dropdown("Add", px(64), "Add a surface, or another volume, to the scene.")) return;
    const auto& volumes = workspace.session.scene.volumes;
    for (int i = 0; i < std::ssize(volumes); ++i) {
      const std::string label =
          volumes.size() == 1 ? "Another surface" : fmt::format("Surface of volume {}", i + 1);
      const std::string note =
          volumes.size() == 1 ? "at another level" : elided(printable(volumes[i]->name), px(220));
      if (menu_row(label.c_str(), note)) add_surface(workspace, i);
    }
    if (menu_row("Another volume…", "such as a mask over its scan")) run_command(workspace, "Add a volume");
    if (menu_row("Colours from a volume…", "such as a potential"))
      run_command(workspace, "Colour by a volume");
    ImGui::EndPopup();
  }

  SurfaceList list_;
  LevelField field_;
  LevelPlot plot_;
  LevelStudy study_;
  std::optional<Resolving> resolving_;
  JobToken token_;
  bool links_signs_ = true;
};

}  // namespace

Panel surfaces_panel() { return {Place::section, "Isosurface", SurfacesPanel()}; }

}  // namespace isolens::gui
