#include <algorithm>
#include <array>

#include "gui/actions/late_edits.h"
#include "gui/panel.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/workspace.h"
#include "scene/colour_maps.h"
#include "scene/fields/scene_fields.h"
#include "scene/looks.h"

namespace isolens::gui {
namespace {

float rest_of_row() { return ImGui::GetContentRegionAvail().x; }

void start_row(std::string_view label, std::string_view field) {
  ImGui::AlignTextToFramePadding();
  row_label(label, scene_field(field).help);
}

void draw_looks(Workspace& workspace) {
  Look& look = workspace.session.scene.look;
  std::array<const char*, named_looks.size()> names{};
  std::ranges::transform(named_looks, names.begin(), &NamedLook::name);
  const auto current = std::ranges::find(named_looks, look, &NamedLook::look) - named_looks.begin();
  if (const auto chosen = segmented(names, current, scene_field("look").help))
    look = named_looks[*chosen].look;

  const auto strength = [&](const char* name, std::string_view field, double& value) {
    const ValueControl control{name, scene_field(field).help, {.min = 0, .max = 1}};
    value = slider_row(control, value, workspace.chrome.notices).value_or(value);
  };
  strength("Occlusion", "occlusion", look.occlusion);
  strength("Outlines", "silhouettes", look.silhouettes);
  strength("Haze", "depth-cue", look.depth_cue);
}

void draw_backgrounds(Scene& scene) {
  constexpr std::array names{"Dark", "White", "None"};
  const std::array<Colour, 3> backgrounds{{Scene().background, {0xff, 0xff, 0xff}, {0, 0, 0, 0}}};
  start_row("Behind", "background");
  const auto current = std::ranges::find(backgrounds, scene.background) - backgrounds.begin();
  if (const auto chosen =
          segmented(names, current, "The background. With none, saved pictures are transparent."))
    scene.background = backgrounds[*chosen];
}

/// The rows are the ways that need no volume, then the scene's volumes, then one to add another.
void draw_colour_source(Workspace& workspace) {
  constexpr std::array plain_ways{ColourBy::none, ColourBy::height, ColourBy::radius};
  constexpr std::array plain_names{"Each surface's own", "By height", "By radius"};
  const Scene& scene = workspace.session.scene;
  Colouring colouring = scene.colouring;
  const size_t last = plain_ways.size() + scene.volumes.size();
  const auto text_of = [&](size_t row) -> std::string {
    if (row < plain_ways.size()) return plain_names[row];
    return row == last ? "By another file…" : "By " + scene.volumes[row - plain_ways.size()]->name;
  };
  size_t current = std::ranges::find(plain_ways, colouring.by) - plain_ways.begin();
  if (colouring.by == ColourBy::volume) current += colouring.volume;

  start_row("Colours", "colour-by");
  const auto chosen = choice_list("Colour by", text_of(current), last + 1, text_of, current, rest_of_row(),
                                  scene_field("colour-by").help);
  if (chosen == last) {
    run_command(workspace, "Colour by a volume");
  } else if (chosen) {
    const bool is_plain = *chosen < plain_ways.size();
    colouring.by = is_plain ? plain_ways[*chosen] : ColourBy::volume;
    colouring.volume = is_plain ? 0 : static_cast<int>(*chosen - plain_ways.size());
    colouring.frame = 0;
    colour_to_fit(workspace, colouring);
  }
}

void draw_ramp(ColourMap map) {
  constexpr int steps = 32;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(rest_of_row(), ImGui::GetFrameHeight());
  ImGui::Dummy(size);
  for (int step = 0; step < steps; ++step) {
    const auto share = [&](int edge) { return static_cast<float>(step + edge) / steps; };
    const ImU32 left = to_imgui(map_swatch(map, share(0)));
    const ImU32 right = to_imgui(map_swatch(map, share(1)));
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(corner + ImVec2(size.x * share(0), px(4)),
                                                        corner + ImVec2(size.x * share(1), size.y - px(4)),
                                                        left, right, right, left);
  }
}

void draw_colour_map(Workspace& workspace) {
  constexpr std::array names{"Ocean", "Ember", "Balance", "Spectrum", "Grey"};
  Scene& scene = workspace.session.scene;
  Colouring& colouring = scene.colouring;
  const auto current = static_cast<size_t>(colouring.map);
  start_row("Map", "colour-map");
  if (const auto chosen = choice_list(
          "Colour map", names[current], names.size(), [&](size_t row) { return std::string(names[row]); },
          current, px(104), scene_field("colour-map").help))
    colouring.map = static_cast<ColourMap>(*chosen);
  ImGui::SameLine();
  draw_ramp(colouring.map);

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

  if (const int frames = scene.volumes[colouring.volume]->frames;
      colouring.by == ColourBy::volume && frames > 1) {
    const ValueControl control{"Channel",
                               "The frame of that volume whose values give the colours.",
                               {.min = 0, .max = frames - 1.0, .whole_numbers = true}};
    if (const auto frame = slider_row(control, colouring.frame, workspace.chrome.notices))
      colouring.frame = static_cast<int>(*frame);
  }
  checkbox("Colour bar", colouring.bar, scene_field("colour-bar").help);
  if (scene.surfaces.size() == 1 && scene.surfaces.front().mapped) return;
  ImGui::SameLine();
  checkbox("Map this surface", scene.surfaces[workspace.session.selected()].mapped,
           "Whether the selected surface takes the map, or keeps its own colour.");
}

void draw(Workspace& workspace) {
  Scene& scene = workspace.session.scene;
  draw_looks(workspace);
  draw_backgrounds(scene);
  draw_colour_source(workspace);
  if (scene.colouring.by != ColourBy::none) draw_colour_map(workspace);

  const bool has_atoms =
      std::ranges::any_of(scene.volumes, [](const auto& each) { return !each->atoms.empty(); });
  if (has_atoms) checkbox("Atoms and bonds", scene.atoms, scene_field("atoms").help);
  if (std::ranges::none_of(scene.volumes, &Volume::is_periodic)) return;
  if (has_atoms) ImGui::SameLine();
  checkbox("Fill the cell", scene.wrap, scene_field("wrap").help);
}

}  // namespace

Panel look_panel() { return {Place::section, "Look", draw, false}; }

}  // namespace isolens::gui
