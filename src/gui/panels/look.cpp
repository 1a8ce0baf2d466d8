#include <algorithm>
#include <array>

#include "gui/actions/late_edits.h"
#include "gui/common/text.h"
#include "gui/panel.h"
#include "gui/widgets/choices.h"
#include "gui/widgets/colour_map_control.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/colour_maps.h"
#include "scene/fields/field_table.h"
#include "scene/look.h"
#include "scene/sources.h"

namespace isolens::gui {
namespace {

float rest_of_row() { return ImGui::GetContentRegionAvail().x; }

void start_row(std::string_view label, std::string_view field) {
  ImGui::AlignTextToFramePadding();
  row_label(label, scene_field(field).help);
}

void draw_looks(Workspace& workspace) {
  Look& look = workspace.session.scene.look;
  std::optional<NamedLook> current;
  for (const auto& entry : enum_table<NamedLook>) {
    if (look_of(entry.value) == look) current = entry.value;
  }
  if (const auto chosen = segmented_choice(enum_table<NamedLook>, current, scene_field("look").help))
    look = look_of(*chosen);

  const auto strength = [&](const char* name, std::string_view field, double& value) {
    const ValueControl control{name, scene_field(field).help, {.min = 0, .max = 1}};
    value = slider_row(control, value, workspace.chrome.notices).value_or(value);
  };
  strength("Occlusion", "occlusion", look.occlusion);
  strength("Outlines", "silhouettes", look.silhouettes);
  strength("Haze", "depth-cue", look.depth_cue);
}

void draw_backgrounds(Scene& scene) {
  const auto backgrounds = std::to_array<Choice<Colour>>(
      {{Scene().background, "Dark"}, {{0xff, 0xff, 0xff}, "White"}, {{0, 0, 0, 0}, "None"}});
  start_row("Behind", "background");
  scene.background = segmented_choice(backgrounds, scene.background,
                                      "The background. With none, saved pictures are transparent.")
                         .value_or(scene.background);
}

/// The rows are the ways that need no volume, then the scene's volumes, then one to add another.
void draw_colour_source(Workspace& workspace) {
  struct Way {
    ColourBy by;
    SourceId source;
    std::string label;
  };
  const Scene& scene = workspace.session.scene;
  std::vector<Way> ways;
  for (const auto& entry : enum_table<ColourBy>) {
    if (entry.value != ColourBy::volume) ways.push_back({entry.value, scene.sources.front().id, entry.label});
  }
  for (const auto& [id, volume] : scene.sources)
    ways.push_back({ColourBy::volume, id, "By " + printable(volume->name)});
  Colouring colouring = scene.colouring;
  const auto is_current = [&](const Way& way) {
    return way.by == colouring.by && (way.by != ColourBy::volume || way.source == colouring.source);
  };
  const size_t current = std::ranges::find_if(ways, is_current) - ways.begin();
  const auto text_of = [&](size_t row) { return row < ways.size() ? ways[row].label : "By another file…"; };

  start_row("Colours", "colour-by");
  const auto chosen = choice_list("Colour by", text_of(current), ways.size() + 1, text_of, current,
                                  rest_of_row(), scene_field("colour-by").help);
  if (chosen == ways.size()) {
    run_command(workspace, "Colour by a volume");
  } else if (chosen) {
    colouring.by = ways[*chosen].by;
    colouring.source = ways[*chosen].source;
    colouring.frame = frame_in_step(scene, colouring.source).value_or(0);
    colour_to_fit(workspace, colouring);
  }
}

void draw_colour_map(Workspace& workspace, size_t selected) {
  Scene& scene = workspace.session.scene;
  Colouring& colouring = scene.colouring;
  start_row("Map", "colour-map");
  colour_map_control("Colour map", colouring.map, scene_field("colour-map").help);

  start_row("Range", "colour-range");
  const float width = shared_width(3) + px(10);
  for (int end = 0; end < 2; ++end) {
    const ValueControl control{.name = end == 0 ? "Colour low" : "Colour high",
                               .help = "The value at this end of the map. Swap the two to reverse it.",
                               .scale = {.min = std::min(colouring.range.x, colouring.range.y),
                                         .max = std::max(colouring.range.x, colouring.range.y)},
                               .is_unbounded = true};
    double& value = colouring.range[end];
    value = number_field(control, value, width, workspace.chrome.notices).value_or(value);
    ImGui::SameLine();
  }
  if (button("Fit", rest_of_row(), "Take the range from the values on the surfaces."))
    colour_to_fit(workspace, colouring);

  if (const int frames = scene.volume(colouring.source)->frames;
      colouring.by == ColourBy::volume && frames > 1) {
    const ValueControl control{"Channel",
                               "The frame of that volume whose values give the colours.",
                               {.min = 0, .max = frames - 1.0, .whole_numbers = true}};
    if (const auto frame = slider_row(control, colouring.frame, workspace.chrome.notices))
      colouring.frame = static_cast<int>(*frame);
  }
  checkbox("Colour bar", colouring.bar, scene_field("colour-bar").help);
  if (scene.surfaces().size() == 1 && scene.surfaces().front().mapped) return;
  ImGui::SameLine();
  checkbox("Map this surface", scene.surfaces()[selected].mapped,
           "Whether the selected surface takes the map, or keeps its own colour.");
}

void draw_look_section(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  draw_looks(workspace);
  draw_backgrounds(scene);
  if (const std::optional<size_t> selected = workspace.session.selected()) {
    draw_colour_source(workspace);
    if (scene.colouring.by != ColourBy::none) draw_colour_map(workspace, *selected);
  }

  const bool has_atoms = atoms_source(scene, scene.model()) != nullptr;
  if (has_atoms) checkbox("Atoms and bonds", scene.model().visible, scene_field("atoms").help);
  if (std::ranges::none_of(scene.sources,
                           [](const SceneSource& source) { return source.volume->is_periodic; }))
    return;
  if (has_atoms) ImGui::SameLine();
  checkbox("Fill the cell", scene.wrap, scene_field("wrap").help);
}

}  // namespace

Panel look_panel() { return {Place::section, "Look", draw_look_section, false}; }

}  // namespace isolens::gui
