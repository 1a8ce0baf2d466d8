#include "gui/panels/look/colours.h"

#include <algorithm>

#include "gui/actions/late_edits.h"
#include "gui/session/session.h"
#include "gui/session/surface_edits.h"
#include "gui/widgets/colour_map_control.h"
#include "gui/widgets/dropdowns.h"
#include "gui/widgets/field_rows.h"
#include "gui/widgets/value_controls.h"
#include "gui/widgets/widgets.h"
#include "gui/window/chrome.h"
#include "gui/workspace.h"
#include "io/decode/text.h"
#include "io/open/open_volume.h"
#include "io/open/other_fields.h"
#include "scene/colours/fit_colouring.h"
#include "scene/fields/field_table.h"
#include "scene/sources.h"

namespace isolens::gui {
namespace {

bool has_own_colouring(const Surface& surface) { return surface.colouring.by != ColourBy::none; }

/// With an id, the colouring is that surface's own.
void take_colouring(Workspace& workspace, std::optional<ItemId> owner, const Colouring& colouring) {
  if (!owner) return colour_to_fit(workspace, colouring);
  edit_with_voxels(workspace, {[id = *owner, colouring](Scene& scene) {
                     const std::optional<size_t> index = find_surface(scene, id);
                     if (!index || !has_source(scene, colouring.source)) return;
                     scene.surfaces()[*index].colouring =
                         colouring.by == ColourBy::none ? Colouring() : colouring;
                     fit_own_colouring(scene, *index);
                   }});
}

std::string field_title(const Volume& first, const std::string& field) {
  const bool is_of_array = field == "magnitude" && !first.array_name.empty();
  return printable(is_of_array ? "magnitude of " + first.array_name : field);
}

void colour_by_field(Workspace& workspace, std::optional<ItemId> owner, const Colouring& colouring,
                     const std::string& field) {
  ask_engine(
      workspace,
      [owner, colouring, field, first = workspace.session.scene.first_volume()](app::Engine&) -> LateEdit {
        Progress progress;
        return [=, volume = open_volume(first->source, progress, options_for_field(*first, field))](
                   Workspace& later) {
          Scene& scene = later.session.scene;
          if (scene.first_volume() != first) return;
          Colouring changed = colouring;
          changed.by = ColourBy::volume;
          changed.source = add_source(scene, volume);
          changed.frame = frame_in_step(scene, changed.source).value_or(0);
          changed.title = field_title(*first, field);
          take_colouring(later, owner, changed);
        };
      });
}

struct ColourWay {
  std::string label;
  ColourBy by = ColourBy::volume;
  SourceId source{};
  /// It names a field of the first volume's file that has yet to be read.
  std::string field;
};

/// Lists the ways that need no volume, then the fields of the first volume's file, then the other volumes.
std::vector<ColourWay> colour_ways(const Scene& scene) {
  std::vector<ColourWay> ways;
  for (const auto& entry : enum_table<ColourBy>) {
    if (entry.value != ColourBy::volume) ways.push_back({entry.label, entry.value, scene.sources.front().id});
  }
  const Volume& first = *scene.first_volume();
  std::vector<SceneSource> others = scene.sources;
  std::vector<ColourWay> fields;
  for (const auto& [name, description] :
       first.source.empty() ? std::vector<ReadChoice::Alternative>() : fields_beside(first)) {
    const ReadOptions options = options_for_field(first, name);
    const auto open = std::ranges::find_if(others, [&](const SceneSource& source) {
      const bool is_its_array = source.volume->array_name == name && !source.volume->derivation;
      return source.volume->source == first.source &&
             (source.volume->read_options == options || is_its_array);
    });
    const std::string label = "By " + field_title(first, name);
    fields.push_back(open == others.end() ? ColourWay{.label = label, .field = name}
                                          : ColourWay{.label = label, .source = open->id});
    if (open != others.end()) others.erase(open);
  }
  for (const auto& [id, volume] : others) {
    if (!volume->structure) ways.push_back({.label = "By " + printable(volume->name), .source = id});
  }
  ways.insert(ways.end(), fields.begin(), fields.end());
  return ways;
}

/// Whether a way would only repeat another, or give the surfaces one colour.
bool is_idle(const Scene& scene, const ColourWay& way, std::optional<ItemId> owner) {
  const Volume& first = *scene.first_volume();
  if (way.field == "magnitude") return is_read_as_magnitude(first);
  // Vectors give colours by their magnitude, which has a row of its own.
  if (!way.field.empty())
    return way.field == first.array_name &&
           std::ranges::count(fields_beside(first), "magnitude", &ReadChoice::Alternative::value) > 0;
  const Volume& volume = *scene.volume(way.source);
  // Another of its channels can be chosen afterward.
  if (volume.channel_count() > 1 || (volume.frames > 1 && !volume.is_time_series)) return false;
  return std::ranges::any_of(scene.surfaces(), [&](const Surface& surface) {
    return is_one_value(scene, {.by = way.by, .source = way.source, .frame = surface.frame}, owner);
  });
}

void draw_colour_source(Workspace& workspace, std::optional<ItemId> owner, Colouring colouring) {
  const Scene& scene = workspace.session.scene;
  std::vector<ColourWay> ways = colour_ways(scene);
  const auto is_current = [&](const ColourWay& way) {
    return way.by == colouring.by && way.field.empty() &&
           (way.by != ColourBy::volume || way.source == colouring.source);
  };
  std::erase_if(ways, [&](const ColourWay& way) { return !is_current(way) && is_idle(scene, way, owner); });
  const size_t current = std::ranges::find_if(ways, is_current) - ways.begin();
  const auto text_of = [&](size_t row) { return row < ways.size() ? ways[row].label : "By another file…"; };
  start_field_row("Colours", "colour-by");
  const auto chosen = choice_list("Colour by", text_of(current), ways.size() + (owner ? 0 : 1), text_of,
                                  current, rest_of_row(), scene_field("colour-by").help);
  if (!chosen) return;
  if (*chosen == ways.size()) return run_command(workspace, "Colour by a volume");
  const ColourWay& way = ways[*chosen];
  if (!way.field.empty()) return colour_by_field(workspace, owner, colouring, way.field);
  // The title and the threshold were those of other values.
  if (*chosen != current)
    colouring = {.map = colouring.map, .bar = colouring.bar, .bar_place = colouring.bar_place};
  colouring.by = way.by;
  colouring.source = way.source;
  colouring.frame = frame_in_step(scene, colouring.source).value_or(0);
  take_colouring(workspace, owner, colouring);
}

void draw_threshold(Workspace& workspace, Colouring& colouring) {
  const auto [low, high] = std::minmax(colouring.range.x, colouring.range.y);
  if (bool has_threshold = colouring.threshold.has_value();
      checkbox("Threshold", has_threshold, scene_field("colour-threshold").help))
    colouring.threshold =
        has_threshold ? std::optional(std::lerp(low < 0 && high > 0 ? 0 : low, high, 0.25)) : std::nullopt;
  if (!colouring.threshold) return;
  const ValueControl control{.name = "Below",
                             .help = scene_field("colour-threshold").help,
                             .scale = {.min = low, .max = high},
                             .is_unbounded = true};
  colouring.threshold =
      slider_row(control, *colouring.threshold, workspace.chrome.notices).value_or(*colouring.threshold);
}

/// Returns whether the range is to be fitted again.
bool draw_colour_map(Workspace& workspace, Colouring& colouring) {
  start_field_row("Map", "colour-map");
  colour_map_control("Colour map", colouring.map, scene_field("colour-map").help);

  start_field_row("Range", "colour-range");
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
  bool is_to_fit = button("Fit", rest_of_row(), "Take the range from the values on the surfaces.");

  if (const int frames =
          colouring.by == ColourBy::volume ? workspace.session.scene.volume(colouring.source)->frames : 1;
      frames > 1) {
    const ValueControl control{
        workspace.session.scene.volume(colouring.source)->is_time_series ? "Its step" : "Channel",
        "The frame of that volume whose values give the colours.",
        {.min = 0, .max = frames - 1.0, .whole_numbers = true}};
    if (const auto frame = slider_row(control, colouring.frame, workspace.chrome.notices))
      colouring.frame = static_cast<int>(*frame);
  }
  field_checkbox("Colour bar", "colour-bar", colouring.bar);
  ImGui::SameLine();
  is_to_fit |= checkbox("Log", colouring.is_logarithmic, scene_field("colour-log").help) &&
               colouring.is_logarithmic && !colouring.uses_logarithm();
  ImGui::SameLine();
  draw_threshold(workspace, colouring);
  if (colouring.bar) {
    start_field_row("Bar's title", "colour-title");
    scene_text_field("Colour title", colouring.title, rest_of_row() - px(72), "Title");
    ImGui::SameLine();
    scene_text_field("Colour unit", colouring.unit, rest_of_row(), "Unit");
  }
  return is_to_fit;
}

}  // namespace

void draw_colouring(Workspace& workspace, size_t surface) {
  Scene& scene = workspace.session.scene;
  // An edit may land at once, so the surface is looked up anew after each.
  const auto selected = [&]() -> Surface& { return scene.surfaces()[surface]; };
  const auto owner = [&] {
    return has_own_colouring(selected()) ? std::optional(selected().id) : std::nullopt;
  };
  const auto colouring = [&]() -> Colouring& { return owner() ? selected().colouring : scene.colouring; };
  draw_colour_source(workspace, owner(), colouring());
  if (colouring().by == ColourBy::none) return;
  if (is_one_value(scene, colouring(), owner()))
    paragraph(
        "A surface has the same value of its own volume everywhere, so these colours say nothing. Choose "
        "other values.",
        colours::warning);
  if (draw_colour_map(workspace, colouring())) take_colouring(workspace, owner(), colouring());
  if (scene.surfaces().size() == 1 && selected().mapped && !owner()) return;
  if (!owner()) {
    checkbox("Map this surface", selected().mapped,
             "Whether the selected surface takes the map, or keeps its own colour.");
    ImGui::SameLine();
  }
  if (bool is_own = owner().has_value();
      checkbox("Its own map", is_own,
               "Give the selected surface a colouring of its own, which the rows above then change.")) {
    Colouring own = is_own ? scene.colouring : Colouring{.source = scene.sources.front().id};
    own.bar_place.reset();
    // Two bars with the same colours could not be told apart.
    if (is_own) own.map = own.map == ColourMap::magma ? ColourMap::viridis : ColourMap::magma;
    take_colouring(workspace, selected().id, own);
  }
}

}  // namespace isolens::gui
