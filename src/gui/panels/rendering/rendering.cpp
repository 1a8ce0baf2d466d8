// The section that edits the volume renderings.
#include <fmt/format.h>

#include <algorithm>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/panels/rendering/preset_row.h"
#include "gui/panels/rendering/transfer_editor.h"
#include "gui/session/rendering_edits.h"
#include "gui/session/scene_queries.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/colour_control.h"
#include "gui/widgets/range_row.h"
#include "gui/widgets/ui_report.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/fields/field_table.h"
#include "scene/renderings.h"

namespace isolens::gui {
namespace {

constexpr auto bright_colours = std::to_array<Colour>({{0xff, 0x48, 0x30},
                                                       {0xff, 0xd0, 0x30},
                                                       {0x30, 0xff, 0x50},
                                                       {0x30, 0xc8, 0xff},
                                                       {0xff, 0x38, 0xe8},
                                                       {0xff, 0xff, 0xff}});

std::string title_of(const Scene& scene, const VolumeRendering& rendering) {
  const Volume& volume = *scene.volume(rendering.source);
  if (!rendering.name.empty()) return printable(rendering.name);
  return printable(shows_channels(scene, rendering.source)
                       ? channel_title(volume, volume.frame_id(rendering.frame).channel)
                       : volume.name);
}

/// Channels share what is not their own colour or range.
template <class Value>
void set_for_source(Scene& scene, SourceId source, Value VolumeRendering::* member,
                    const std::optional<Value>& value) {
  for (VolumeRendering& rendering : scene.renderings()) {
    if (value && rendering.source == source) rendering.*member = *value;
  }
}

void draw_light_and_slab(Workspace& workspace, const VolumeRendering& rendering) {
  Scene& scene = workspace.session.scene;
  if (rendering.mode == VolumeMode::composite) {
    start_row("Light", scene_field("volume-light").help);
    set_for_source(
        scene, rendering.source, &VolumeRendering::light,
        segmented_choice(enum_table<VolumeLight>, rendering.light, scene_field("volume-light").help));
    if (rendering.slab == 0) return;
  }
  const ValueControl slab{
      "Slab", scene_field("volume-slab").help, {.max = 2 * bounding_sphere(scene).radius}, true};
  const std::optional<double> thickness = slider_row(slab, rendering.slab, workspace.chrome.notices);
  if (thickness >= 0) set_for_source(scene, rendering.source, &VolumeRendering::slab, thickness);
}

/// A file's name cannot be a button's label, which is its id too.
bool render_button(const Volume& volume, size_t number) {
  const std::string name = fmt::format("Render volume {} too", number);
  const float width = rest_of_row();
  const bool is_clicked = ImGui::Button(("##" + name).c_str(), {width, 0});
  report_control(name);
  tooltip(fmt::format("Mixes the voxels of volume {} with those that are shown.", number));
  const std::string words = fmt::format("Render {} too", elided(printable(volume.name), width - px(96)));
  text_over_item(ImGui::GetItemRectMin().x + (width - text_width(words)) / 2, words, colours::text);
  return is_clicked;
}

void offer_other_volumes(Workspace& workspace) {
  const Scene& scene = workspace.session.scene;
  if (scene.sources.size() == 1 && text_link("Add another volume…", "Add another volume",
                                             "Such as a PET for a CT. It can then be rendered too."))
    run_command(workspace, "Add a volume");
  for (size_t index = 0; index < scene.sources.size() && scene.renderings().size() < kernels::max_volumes;
       ++index) {
    const SourceId source = scene.sources[index].id;
    if (scene.volume(source)->structure || has_label_map_of(scene, source) ||
        std::ranges::count(scene.renderings(), source, &VolumeRendering::source) > 0)
      continue;
    if (render_button(*scene.volume(source), index + 1)) {
      return edit_with_voxels(workspace, {[source](Scene& later) {
                                if (has_source(later, source)) add_renderings(later, source);
                              }});
    }
  }
}

class RenderingPanel {
 public:
  void draw(Workspace& workspace) {
    Scene& scene = workspace.session.scene;
    if (scene.renderings().size() > 1) draw_list(scene);
    VolumeRendering& rendering = selected(scene);
    const SourceId source = rendering.source;
    const auto mode = segmented_choice(enum_table<VolumeMode>, rendering.mode,
                                       "Blend the voxels from front to back, or show the greatest, the least "
                                       "or the mean value along each ray.");
    if (!shows_channels(scene, source)) presets_.draw(workspace, rendering);
    draw_function_rows(workspace, rendering);
    draw_light_and_slab(workspace, rendering);
    offer_other_volumes(workspace);
    if (mode) edit_with_voxels(workspace, {[chosen = *mode](Scene& later) { set_mode(later, chosen); }});
  }

 private:
  VolumeRendering& selected(Scene& scene) const {
    VolumeRendering* const found = scene.items.find<VolumeRendering>(selected_);
    return found != nullptr ? *found : scene.renderings().front();
  }

  void draw_list(Scene& scene) {
    const auto shown = std::ranges::count(scene.renderings(), true, &VolumeRendering::visible);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, px(3));
    for (int number = 1; VolumeRendering& rendering : scene.renderings()) {
      ImGui::PushID(number);
      // With the last one off, this section would go away under the pointer.
      ImGui::BeginDisabled(rendering.visible && shown == 1);
      ImGui::Checkbox("##shown", &rendering.visible);
      ImGui::EndDisabled();
      report_control(fmt::format("Show channel {}", number));
      ImGui::SameLine();
      const float width = rest_of_row() - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemSpacing.x;
      ImGui::PushStyleColor(ImGuiCol_Button,
                            &rendering == &selected(scene) ? colours::control_active : colours::panel);
      if (ImGui::Button("##row", {width, 0})) selected_ = rendering.id;
      ImGui::PopStyleColor();
      report_control(fmt::format("Channel {}", number));
      report_value(fmt::format("channel {}", number), title_of(scene, rendering));
      text_over_item(ImGui::GetItemRectMin().x + px(8), elided(title_of(scene, rendering), width - px(16)),
                     rendering.visible ? colours::text : colours::faint);
      ImGui::SameLine();
      Colour colour = rendering.transfer.back().colour;
      colour_control(fmt::format("Colour of channel {}", number++).c_str(), colour, bright_colours,
                     "Give all of it this colour.");
      if (colour != rendering.transfer.back().colour) tint(rendering.transfer, colour);
      ImGui::PopID();
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
  }

  void draw_function_rows(Workspace& workspace, VolumeRendering& rendering) {
    const SceneSource& source = source_of(workspace.session.scene, rendering.source);
    if (!workspace.session.is_playing || !study_.is_of(source) || studied_frame_ >= source.volume->frames)
      studied_frame_ = rendering.frame;
    study_.follow(source, {studied_frame_}, workspace.jobs);
    const LevelFindings* const findings = study_.findings();
    const Statistics known = source.volume->known_statistics();
    const LevelRange range = findings != nullptr ? findings->range : LevelRange{known.min, known.max};
    editor_.draw(rendering, range, findings);

    Notices& notices = workspace.chrome.notices;
    Transfer& transfer = rendering.transfer;
    glm::dvec2 span = span_of(transfer);
    if (!ImGui::IsAnyItemActive())
      range_scale_ = {std::min(range.min, span.x), std::max(range.max, span.y), range.knee};
    const ValueControl ends{
        "Range", "The values of the first point and of the last. The others keep their places between them.",
        range_scale_, true};
    if (const auto moved = range_row("", ends, {span.x, span.y}, notices)) {
      span[moved->side] = moved->value;
      if (span.x < span.y) set_span(transfer, span);
    }
    if (!shows_channels(workspace.session.scene, rendering.source))
      draw_point_row(transfer[editor_.selected(transfer.size())], notices);
    const SceneField& gamma = scene_field("transfer-gamma");
    rendering.gamma =
        slider_row({"Gamma", gamma.help, {gamma.min, gamma.max, gamma.min}}, rendering.gamma, notices)
            .value_or(rendering.gamma);
  }

  static void draw_point_row(TransferPoint& point, Notices& notices) {
    const ValueControl opacity{
        "Point opacity", "The selected point's opacity, for a path of one voxel.", {.max = 1, .knee = 0.01}};
    start_row("Opacity", opacity.help);
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float field = px(64);
    point.opacity = slider(opacity, point.opacity, rest_of_row() - field - ImGui::GetFrameHeight() - 2 * gap)
                        .value_or(point.opacity);
    ImGui::SameLine();
    colour_control("Point colour", point.colour, bright_colours, "The selected point's colour.");
    ImGui::SameLine();
    point.opacity = number_field(opacity, point.opacity, field, notices).value_or(point.opacity);
  }

  ItemId selected_ = ItemId::none;
  PresetRow presets_;
  TransferEditor editor_;
  SliderScale range_scale_;
  Study<LevelQuestion, LevelFindings> study_{study_levels};
  int studied_frame_ = 0;
};

}  // namespace

Panel rendering_panel() {
  Panel panel = make_panel<RenderingPanel>(Place::section, "Volume rendering");
  panel.applies = [](const Scene& scene) { return what_is_shown(scene) != Shown::surfaces; };
  return panel;
}

}  // namespace isolens::gui
