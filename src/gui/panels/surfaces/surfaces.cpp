#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/jobs/studies/study.h"
#include "gui/panel.h"
#include "gui/panels/surfaces/add_menu.h"
#include "gui/panels/surfaces/level_field.h"
#include "gui/panels/surfaces/level_plot.h"
#include "gui/panels/surfaces/surface_list.h"
#include "gui/session/rendering_edits.h"
#include "gui/session/surface_edits.h"
#include "gui/session/view_edits.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/colour_control.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/renderings.h"
#include "volume/levels/opening_levels.h"

namespace isolens::gui {
namespace {

std::string_view what_it_encloses(Inside inside) {
  if (inside == Inside::label) return "encloses equal values";
  return inside == Inside::above ? "encloses higher values" : "encloses lower values";
}

void draw_inside_choice(Surface& surface) {
  const auto chosen = dropdown_choice(enum_table<Inside>, surface.inside, scene_field("inside").help, px(80),
                                      what_it_encloses);
  surface.inside = chosen.value_or(surface.inside);
  if (chosen == Inside::label) surface.level = std::round(surface.level);
}

/// Only a scene that has a surface may be asked.
size_t selected_index(const Workspace& workspace) { return workspace.session.selected().value(); }

Surface& selected_surface(Workspace& workspace) {
  return workspace.session.scene.surfaces()[selected_index(workspace)];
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

/// Which other surfaces change along with the one that is edited.
struct SurfaceLinks {
  bool signs = true;
  bool views = true;

  /// The surface itself is among them.
  std::vector<size_t> followers(const Scene& scene, size_t surface) const {
    std::vector<size_t> all = views ? twins_of(scene, surface) : std::vector<size_t>();
    all.push_back(surface);
    for (size_t index = all.size(); signs && index-- > 0;) {
      if (const auto mirror = mirror_of(scene, all[index])) all.push_back(*mirror);
    }
    return all;
  }
};

void draw_opacity(Workspace& workspace, const SurfaceLinks& links) {
  Scene& scene = workspace.session.scene;
  const Surface& surface = selected_surface(workspace);
  // A wire mesh is always opaque.
  if (is_wire(scene, surface)) return;
  const SceneField& field = scene_field("opacity");
  const ValueControl control{.name = "Opacity",
                             .help = field.help,
                             .scale = {.min = field.min, .max = field.max},
                             .colour = to_imgui(surface.colour)};
  const auto opacity = slider_row(control, surface.opacity, workspace.chrome.notices);
  if (!opacity) return;
  for (const size_t index : links.followers(scene, selected_index(workspace)))
    scene.surfaces()[index].opacity = *opacity;
}

void draw_radius(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  const SceneField& radius = scene_field("point-radius");
  const ValueControl control{"Radius", radius.help, {.min = radius.min, .max = radius.max, .knee = 1}};
  scene.point_radius =
      slider_row(control, scene.point_radius, workspace.chrome.notices).value_or(scene.point_radius);
  checkbox("Thin them out", scene.thins_points, scene_field("thin-points").help);
}

/// Where channels are rendered together the timeline runs through time alone, so a surface picks its channel
/// here.
void draw_channel_choice(Workspace& workspace) {
  const Scene& scene = workspace.session.scene;
  const Surface surface = selected_surface(workspace);
  if (!shows_channels(scene, surface.source)) return;
  const Volume& volume = *scene.volume(surface.source);
  const FrameId shown = volume.frame_id(surface.frame);
  const auto title = [&](size_t channel) {
    return printable(channel_title(volume, static_cast<int>(channel)));
  };
  start_row("Channel");
  const auto chosen = choice_list("Surface channel", title(shown.channel), volume.channels.size(), title,
                                  shown.channel, rest_of_row(), "The channel that this surface comes from.");
  if (!chosen) return;
  edit_with_voxels(
      workspace,
      {[id = surface.id, frame = volume.frame_at(shown.time, static_cast<int>(*chosen))](Scene& later) {
        Surface* const moved = later.items.find<Surface>(id);
        if (moved == nullptr || frame >= later.volume(moved->source)->frames) return;
        moved->frame = frame;
        moved->level = opening_surfaces(*later.volume(moved->source), frame, Defaults::window).front().level;
      }});
}

void report_surfaces(const Workspace& workspace) {
  std::string levels;
  for (const Surface& surface : workspace.session.scene.surfaces())
    levels += fmt::format("{}{}", levels.empty() ? "" : " ", surface.level);
  report_value("levels", levels);
  if (const auto selected = workspace.session.selected())
    report_value("selected surface", std::to_string(*selected + 1));
}

class SurfacesPanel {
 public:
  void follow_jobs(Workspace& workspace) {
    take_resolved_level(workspace);
    workspace.jobs.awaits_study |= resolving_.is_busy();
  }

  void draw(Workspace& workspace) {
    const auto& shown = workspace.picture.shown();
    const bool shows_these =
        shown && shown->is_counted && shown->scene.sources == workspace.session.scene.sources;
    list_.draw(workspace.session, shows_these ? shown->empty_surfaces : std::span<const ItemId>());
    if (workspace.session.has_surface()) {
      draw_selected(workspace);
    } else {
      offer_first_surface(workspace);
    }
    workspace.jobs.awaits_study |= resolving_.is_busy();
    report_surfaces(workspace);
  }

 private:
  /// A level in sigmas or the like takes a pass over the voxels.
  struct ResolvedLevel {
    Surface typed_for;
    std::weak_ptr<const Volume> volume;
    Isolevel level;
  };

  void draw_selected(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    draw_channel_choice(workspace);
    follow_selection(workspace);
    draw_level_row(workspace);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(4));
    const bool is_label = selected_surface(workspace).inside == Inside::label;
    if (!is_label) field_.draw_units(selected_surface(workspace), study_.findings());
    if (const auto edit = plot_.draw(scene, selected_index(workspace), study_.findings())) {
      workspace.session.selected_surface = scene.surfaces()[edit->surface].id;
      if (edit->level) set_level(scene, edit->surface, *edit->level);
    }
    ImGui::PopStyleVar();
    if (!is_label || plot_.zoom()) draw_chips(workspace);
    draw_opacity(workspace, links_);
    if (!links_.views || !twins_of(scene, selected_index(workspace)).empty())
      draw_view_link(scene, selected_index(workspace));

    scene.mode =
        segmented_choice(enum_table<DrawMode>, scene.mode, scene_field("mode").help, width_beside_add_menu())
            .value_or(scene.mode);
    ImGui::SameLine();
    draw_add_menu(workspace, study_.findings());
    if (scene.mode != DrawMode::surface) draw_radius(workspace);
    // Labels may have taken the place of the last surface.
    if (workspace.session.has_surface()) follow_selection(workspace);
  }

  void follow_selection(Workspace& workspace) {
    const Surface& surface = selected_surface(workspace);
    const SceneSource& source = source_of(workspace.session.scene, surface.source);
    if (!study_.is_of(source)) plot_.reset_zoom();
    // The plot holds still while a series plays.
    if (!workspace.session.is_playing || !study_.is_of(source) || studied_frame_ >= source.volume->frames)
      studied_frame_ = surface.frame;
    study_.follow(source, {studied_frame_, plot_.zoom()}, workspace.jobs);
  }

  void set_level(Scene& scene, size_t surface, double level) const {
    const Inside inside = scene.surfaces()[surface].inside;
    for (const size_t index : links_.followers(scene, surface)) {
      Surface& follower = scene.surfaces()[index];
      follower.level = follower.inside == inside ? level : 0 - level;
    }
  }

  void draw_view_link(Scene& scene, size_t selected) {
    if (scene.views.size() < 2) {
      links_.views = true;
    } else if (checkbox("Same level in all views", links_.views,
                        "Change the level and the opacity in the other views too.") &&
               links_.views) {
      match_sign_pairs(scene, MatchedLevels::any, scene.surfaces()[selected].id);
    }
  }

  /// In a linked pair, the surface that already encloses that side takes the level.
  void set_level_and_inside(Scene& scene, size_t surface, double level, Inside inside) const {
    const auto mirror = mirror_of(scene, surface);
    if (mirror && links_.signs && scene.surfaces()[*mirror].inside == inside) surface = *mirror;
    scene.surfaces()[surface].inside = inside;
    set_level(scene, surface, level);
  }

  void take_resolved_level(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    try {
      const std::optional<ResolvedLevel> resolved = resolving_.take();
      const auto index = resolved ? find_surface(scene, resolved->typed_for.id) : std::nullopt;
      if (!index) return;
      // A later edit wins.
      const Surface& now = scene.surfaces()[*index];
      if (now.level == resolved->typed_for.level && scene.volume(now.source) == resolved->volume.lock())
        set_level_and_inside(scene, *index, resolved->level.level, resolved->level.inside);
    } catch (const std::exception& error) {
      workspace.chrome.notices.post(Notice::Kind::hint, "typed value", "That level cannot be used",
                                    cause_of(error));
    }
  }

  void draw_level_row(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    const size_t index = selected_index(workspace);
    Surface& surface = scene.surfaces()[index];
    ImGui::AlignTextToFramePadding();
    text("Level", colours::muted);
    tooltip("The surface runs where the data has this value.");
    ImGui::SameLine();
    draw_inside_choice(surface);
    ImGui::SameLine();
    const float width = rest_of_row() - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
    const std::optional<TypedLevel> typed =
        field_.draw(surface, study_.findings(), width, workspace.chrome.notices);
    if (typed && typed->unit == LevelUnit::value) {
      set_level(scene, index, typed->number);
    } else if (typed) {
      const std::shared_ptr<const Volume> volume = scene.volume(surface.source);
      const auto resolve = [surface, level = *typed, volume](Progress& progress) {
        return ResolvedLevel{surface, volume,
                             resolve_level(level, surface.inside, *volume, surface.frame, progress)};
      };
      resolving_.start(resolve, workspace.jobs.wake);
    }

    ImGui::SameLine();
    colour_control("Colour", surface.colour, usual_surface_colours(), "The surface's colour.");
  }

  /// Draws as many suggestions as fit in `width`.
  void draw_suggestions(Workspace& workspace, const std::vector<SuggestedLevel>& suggestions, float width) {
    Scene& scene = workspace.session.scene;
    const Surface surface = selected_surface(workspace);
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
        workspace.session.selected_surface =
            add_surface_like(scene, selected_index(workspace), level, inside);
      } else {
        set_level_and_inside(scene, selected_index(workspace), level, inside);
      }
    }
  }

  void draw_chips(Workspace& workspace) {
    ImGui::PushFont(nullptr, text_size::caption);
    const bool has_mirror = mirror_of(workspace.session.scene, selected_index(workspace)).has_value();
    const float zoom_width = plot_.zoom() ? text_width("Unzoom") + px(16) : 0;
    const float link_width = has_mirror ? text_width("±") + px(16) + (plot_.zoom() ? px(4) : 0) : 0;
    const float room = rest_of_row() - zoom_width - link_width - px(26);
    ImGui::Dummy(px(20, 20));
    text_over_item(ImGui::GetItemRectMin().x, "Try", colours::muted);
    tooltip("Levels at which the data has boundaries.");
    if (const LevelFindings* findings = study_.findings()) {
      draw_suggestions(workspace, findings->suggested, room);
    } else {
      text_over_item(ImGui::GetItemRectMax().x + px(8),
                     study_.failure().empty() ? "…" : elided(printable(study_.failure()), room),
                     colours::faint);
    }
    if (plot_.zoom() || has_mirror) align_right(zoom_width + link_width);
    if (plot_.zoom()) {
      if (chip("Unzoom", "Unzoom", false, "Back to the usual range of levels.")) plot_.reset_zoom();
      if (has_mirror) ImGui::SameLine(0, px(4));
    }
    if (has_mirror &&
        chip("Link signs", "±", links_.signs, "Change the level and the opacity of both signs together."))
      links_.signs = !links_.signs;
    ImGui::PopFont();
  }

  SurfaceList list_;
  LevelField field_;
  LevelPlot plot_;
  Study<LevelQuestion, LevelFindings> study_{study_levels};
  int studied_frame_ = 0;
  LatestJob<ResolvedLevel> resolving_;
  SurfaceLinks links_;
};

}  // namespace

Panel surfaces_panel() {
  Panel panel = make_panel<SurfacesPanel>(Place::section, "Isosurface");
  panel.applies = [](const Scene& scene) { return what_is_shown(scene) != Shown::volume; };
  return about_voxels(panel);
}

}  // namespace isolens::gui
