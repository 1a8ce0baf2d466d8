#include "scene/items/heat_map.h"

#include <climits>
#include <utility>

#include "base/round_range.h"
#include "scene/draw_list.h"
#include "scene/fields/field_access.h"

namespace isolens {
namespace {

void set_heat_source(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  if (is_none(value)) {
    if (index < scene.heat_maps().size()) remove_item(scene, scene.heat_maps()[index].id);
    return;
  }
  const SourceId source = to_source(field, value, scene);
  auto& heat = owner_at<HeatMap>(scene, index);
  if (std::exchange(heat.source, source) == source) return;
  heat.frame = 0;
  heat.range = {};
}

void set_heat_range(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  const auto range = from_field_value<glm::dvec2>(field, value, scene);
  if (!std::isnormal(range.y - range.x)) reject_value(field, value, "a threshold and a peak that differ");
  owner_at<HeatMap>(scene, index).range = range;
}

void set_heat_title(const SceneField& field, const FieldValue& value, Scene& scene, size_t index) {
  owner_at<HeatMap>(scene, index).name = from_field_value<std::string>(field, value, scene);
}

}  // namespace

std::vector<SceneField> HeatMap::fields() {
  using Stage = FieldStage;
  // clang-format off
  std::vector<SceneField> fields{
      {.name = "overlay-volume", .form = "N", .help = "The volume that lies over the slices as a heat map, counted from 0; or none.",
       .min = 0, .max = INT_MAX, .access = {set_heat_source, getter<&HeatMap::source>}, .stage = Stage::source, .is_required = true},
      {.name = "overlay-frame", .form = "N", .help = "Its time point or channel.",
       .min = 0, .max = INT_MAX, .access = frame_of<HeatMap>, .stage = Stage::frame},
      {.name = "overlay-range", .form = "THRESHOLD,PEAK", .help = "Values short of the threshold are clear, and the colours end at the peak.",
       .access = {set_heat_range, getter<&HeatMap::range>}},
      {.name = "overlay-map", .help = "The heat map's colours.",
       .access = member<&HeatMap::map>},
      {.name = "overlay-negative", .help = "Also show the values that are as far below zero, in cold colours.",
       .access = member<&HeatMap::shows_negative>},
      {.name = "overlay-opacity", .form = "A", .help = "Below 1, the slices show through the heat map.",
       .min = 0, .max = 1, .access = member<&HeatMap::strength>},
      {.name = "overlay-bar", .help = "Show the heat map's colours with their values.",
       .access = member<&HeatMap::bar>},
      {.name = "overlay-title", .form = "TEXT", .help = "The heat map's name, which stands beside its colour bar.",
       .access = {set_heat_title, [](const Scene& scene, size_t index) -> FieldValue { return scene.heat_maps()[index].name; }}},
      {.name = "overlay-visible", .form = "true|false", .help = "Whether the heat map is shown.",
       .access = member<&HeatMap::visible>},
  };
  // clang-format on
  for (SceneField& field : fields) field.storage = FieldStorage::if_changed;
  return fields;
}

void HeatMap::add_draws(const Scene& scene, size_t index, DrawList& list) {
  const HeatMap& heat = scene.heat_maps()[index];
  if (!heat.visible || heat.range.x == heat.range.y) return;
  const std::shared_ptr<const Volume>& volume = scene.volume(heat.source);
  HeatDraw draw{volume, volume->revision(), heat.frame, heat.range, heat.map, heat.strength, heat.bar};
  list.heat.push_back(draw);
  // A series has the same bars throughout, whichever signs a step of it holds.
  const bool has_negative = volume->statistics(heat.frame).min <= -heat.range.x ||
                            (volume->frames > 1 && volume->statistics(0).min < 0);
  if (!heat.shows_negative || heat.range.x <= 0 || heat.range.y < heat.range.x || !has_negative) return;
  draw.range = -heat.range;
  draw.map = heat.map == ColourMap::cold ? ColourMap::hot : ColourMap::cold;
  list.heat.push_back(draw);
}

void fit_heat_maps(Scene& scene) {
  constexpr double range_steps = 20;
  for (HeatMap& heat : scene.heat_maps()) {
    if (heat.range.x != heat.range.y || scene.sources.empty()) continue;
    const Volume& volume = *scene.volume(heat.source);
    const Statistics values = volume.statistics(heat.frame);
    const SuggestedSurface first = volume.suggested_surfaces_in(heat.frame).front();
    const bool is_lower = first.inside == Inside::below && first.level < 0;
    const double threshold = is_lower ? -first.level : first.level;
    const double peak = threshold > 0 ? std::max(values.max, -values.min) : values.max;
    heat.range = {threshold, peak > threshold ? rounded_outward({threshold, peak}, range_steps).y
                                              : threshold + std::max(std::abs(threshold), 1.0)};
  }
}

}  // namespace isolens
