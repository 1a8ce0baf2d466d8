#include "scene/fields/label_settings.h"

#include <cmath>
#include <ranges>
#include "scene/fields/field_access.h"
#include "scene/fields/field_table.h"
#include "scene/labels/label_maps.h"
#include "volume/distinct_colours.h"

namespace isolens {
namespace {

bool is_label_setting(std::string_view name) { return scene_field(name).list == LabelMap::kind.list; }

LabelKey label_of(const Volume& volume, const Surface& surface) {
  const bool is_whole = surface.level == std::floor(surface.level) && std::abs(surface.level) < 0x1p53;
  return {volume.has_label_layers ? surface.frame : 0, is_whole ? static_cast<int64_t>(surface.level) : 0};
}

SourceId source_for_labels(const SceneSettings& settings, const Scene& scene) {
  if (const auto given = settings.find("label-volume"); given != settings.end())
    return to_source(scene_field("label-volume"), given->second.back(), scene);
  if (!scene.label_maps().empty()) return scene.label_maps().front().source;
  const auto labelled = std::ranges::find_if(scene.sources, [](const SceneSource& source) {
    return source.volume->holds_labels() || is_mask(*source.volume);
  });
  if (labelled != scene.sources.end()) return labelled->id;
  const auto given = std::ranges::find_if(settings, is_label_setting, &SceneSettings::value_type::first);
  throw SettingError(
      {SettingName{given->first},
       fmt::format(" is for a label map, and {} does not look like one; ", scene.first_volume()->name),
       SettingName{"values"}, " labels takes it for one"});
}

}  // namespace

void choose_label_maps(const SceneSettings& settings, const SettingOptions& options, Scene& scene,
                       std::vector<Surface>& added) {
  if (scene.sources.empty()) return;
  std::vector<LabelMap>& maps = scene.label_maps();
  const bool speaks_of_labels = std::ranges::any_of(settings | std::views::keys, is_label_setting);
  const bool has_levels = settings.contains("level");
  if (!speaks_of_labels) {
    const bool shows_other =
        has_levels || settings.contains("volume-render") || settings.contains("transfer");
    std::erase_if(maps, [&](const LabelMap& map) {
      return options.opened_with && shows_other &&
             (map.source == scene.sources.front().id || settings.contains("surface-volume"));
    });
    return;
  }
  if (const auto given = settings.find("label-volume");
      given != settings.end() && is_none(given->second.back()))
    return;

  const SourceId source = source_for_labels(settings, scene);
  const auto is_of_source = [&](const auto& item) { return item.source == source; };
  if (const auto known = std::ranges::find_if(maps, is_of_source); known != maps.end()) {
    std::rotate(maps.begin(), known, known + 1);
  } else if (maps.empty() || options.opened_with) {
    maps.insert(maps.begin(),
                new_label_map(scene, source, 0, options.opened_with.value_or(Defaults::command_line)));
  }
  std::erase_if(added, is_of_source);
  if (options.opened_with && !has_levels) std::erase_if(scene.surfaces(), is_of_source);
  // A stored scene may hold a surface for each label, of which the label map takes the place.
  if (!options.opened_with && !settings.contains("label-volume") && maps.front().id == ItemId::none) {
    std::erase_if(scene.surfaces(), [&](const Surface& surface) {
      return is_of_source(surface) && surface.inside == Inside::label;
    });
  }
}

void forget_label_looks(Scene& scene, bool is_just_opened) {
  for (size_t index = 0; index < scene.surfaces().size() && !scene.sources.empty(); ++index) {
    Surface& surface = scene.surfaces()[index];
    if (surface.inside != Inside::label) continue;
    const Volume& volume = *scene.volume(surface.source);
    const LabelMap map = new_label_map(scene, surface.source, surface.frame, Defaults::command_line);
    if (surface.name == label_name(volume, map, label_of(volume, surface))) surface.name.clear();
    if (!is_just_opened || volume.segments.empty()) continue;
    surface.colour = default_surface_colour(index);
    surface.frame = 0;
  }
}

void name_label_surfaces(const SceneSettings& settings, Scene& scene) {
  if (!settings.contains("level") || scene.sources.empty()) return;
  const bool gives_looks_alone =
      std::ranges::any_of(settings | std::views::keys, is_label_setting) &&
      std::ranges::all_of(settings | std::views::keys, [&](const std::string& name) {
        return !is_label_setting(name) || name == "label-name" || name == "label-colour";
      });
  const bool may_replace_map =
      gives_looks_alone && !scene.label_maps().empty() && scene.label_maps().front().id == ItemId::none;
  bool replaces_map = false;
  for (Surface& surface : scene.surfaces()) {
    if (surface.inside != Inside::label) continue;
    const Volume& volume = *scene.volume(surface.source);
    const bool is_of_map = may_replace_map && scene.label_maps().front().source == surface.source;
    const LabelMap map = is_of_map
                             ? scene.label_maps().front()
                             : new_label_map(scene, surface.source, surface.frame, Defaults::command_line);
    const LabelKey label = label_of(volume, surface);
    if (surface.name.empty()) surface.name = label_name(volume, map, label);
    if (const auto look = map.looks->find(label); look != map.looks->end())
      surface.colour = look->second.colour.value_or(surface.colour);
    replaces_map |= is_of_map;
  }
  if (replaces_map) scene.label_maps().erase(scene.label_maps().begin());
}

std::string_view setting_for_label_surfaces(const SceneSettings& settings, const Scene& scene) {
  if (!scene.surfaces().empty() || scene.label_maps().empty() || settings.contains("level")) return {};
  for (const auto& [name, values] : settings) {
    const bool is_shared =
        values.size() == 1 && (name == "frame" || name == "crop" || name == "opacity" || name == "visible");
    if (is_per_surface(scene_field(name)) && !is_shared) return name;
    if (name == "colour-by" && values.back() != FieldValue("none")) return name;
  }
  return {};
}

}  // namespace isolens
