#include "gui/session/surface_edits.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/geometric.hpp>

#include "gui/session/scene_queries.h"
#include "scene/sources.h"
#include "scene/surface_points.h"
#include "scene/views/subject.h"
#include "volume/slice_plane.h"

namespace isolens::gui {

ItemId add_surface_like(Scene& scene, size_t model, double level, Inside inside) {
  constexpr double see_through = 0.35;
  Surface& earlier = scene.surfaces()[model];
  Surface added{.source = earlier.source,
                .frame = earlier.frame,
                .level = level,
                .inside = inside,
                .colour = unused_surface_colour(scene),
                .crop = earlier.crop,
                .smoothing = earlier.smoothing};
  if (inside == earlier.inside && inside != Inside::label) {
    Surface& outer = (level > earlier.level) == (inside == Inside::above) ? earlier : added;
    if (outer.opacity == 1) outer.opacity = see_through;
  }
  return scene.items.add(std::move(added)).id;
}

ItemId add_suggested_surface(Scene& scene, SourceId source) {
  const int frame = scene.slices().source == source ? sliced_frame(scene) : 0;
  const SuggestedSurface suggested = opening_surfaces(*scene.volume(source), frame, Defaults::window).front();
  Surface added{.source = source,
                .frame = frame,
                .level = suggested.level,
                .inside = suggested.inside,
                .colour = UnusedColours(scene, 1).take(suggested.colour)};
  if (scene.slices().source == source) scene.slices().frame = 0;
  return scene.items.add(std::move(added)).id;
}

void remove_surface(Scene& scene, ItemId id) {
  const int frame = sliced_frame(scene);
  remove_item(scene, id);
  if (!has_surface_of(scene, scene.slices().source)) scene.slices().frame = frame;
}

void uncover_added_source(Scene& scene, SourceId added) {
  // Labels have made glass of the scan already.
  if (has_label_map_of(scene, added)) return;
  // All the levels of a source count as one, so that both signs of a map are treated alike.
  const auto extent_of =
      [&](const std::function<bool(SourceId)>& is_wanted) -> std::optional<BoundingSphere> {
    Scene part = scene;
    std::erase_if(part.surfaces(), [&](const Surface& surface) { return !is_wanted(surface.source); });
    const std::vector<glm::dvec3> points = outline_of_surfaces(part);
    return points.empty() ? std::nullopt : std::optional(sphere_around(points));
  };
  const auto is_overlay = [&](SourceId source) {
    const auto first = std::ranges::find(scene.surfaces(), source, &Surface::source);
    return first != scene.surfaces().end() &&
           (first->inside == Inside::label || shows_findings(scene, source));
  };
  for (const SceneSource& source : scene.sources) {
    const auto around = extent_of([&](SourceId other) { return other == source.id; });
    const auto within = extent_of([&](SourceId other) { return (other == added) != (source.id == added); });
    if (!around || !within) continue;
    // A signed map or labels over a scan are what the user wants to see, however far they reach.
    const bool is_over_scan = is_overlay(added) && !is_overlay(scene.sources.front().id);
    const double reach = around->radius + (is_over_scan ? within->radius : 0);
    if (glm::distance(within->centre, around->centre) > reach) continue;
    const bool is_outer = is_over_scan ? source.id != added : within->radius < around->radius;
    if (!is_outer || source.volume->quantity == Quantity::t_or_z_statistic) continue;
    for (Surface& outer : scene.surfaces()) {
      if (outer.source == source.id && outer.opacity == 1 && outer.inside != Inside::label)
        outer.opacity = uncovering_opacity;
    }
  }
}

void suit_levels_to_frame(Scene& scene, SourceId source, int earlier_frame) {
  const auto shown = std::ranges::find(scene.surfaces(), source, &Surface::source);
  if (shown == scene.surfaces().end() || shown->inside == Inside::label) return;
  const Volume& volume = *scene.volume(source);
  const int frame = shown->frame;
  const Statistics values = volume.statistics(frame);
  const bool is_new_channel = volume.frame_id(frame).channel != volume.frame_id(earlier_frame).channel;
  const bool gives_surface = std::ranges::any_of(scene.surfaces(), [&](const Surface& surface) {
    return surface.source == source && surface.level > values.min && surface.level <= values.max;
  });
  if (!is_new_channel && (volume.is_time_series || gives_surface || values.is_constant())) return;
  for (const SuggestedSurface& suggested : opening_surfaces(volume, frame, Defaults::window)) {
    const auto like = std::ranges::find_if(scene.surfaces(), [&](const Surface& surface) {
      return surface.source == source && surface.frame == frame && surface.inside == suggested.inside;
    });
    if (like != scene.surfaces().end()) like->level = suggested.level;
  }
  if (is_new_channel && scene.slices().source == source) scene.slices().window = first_window(volume, frame);
}

SuggestedLevel free_level(const Scene& scene, size_t model, std::span<const SuggestedLevel> suggestions,
                          const LevelRange& range, const Survey& survey) {
  const Surface& earlier = scene.surfaces()[model];
  std::vector<double> taken;
  for (const Surface& surface : scene.surfaces()) {
    if (surface.source == earlier.source) taken.push_back(range.position_of(surface.level));
  }
  const auto is_free = [&](double level, double margin) {
    return std::ranges::none_of(taken,
                                [&](double at) { return std::abs(at - range.position_of(level)) <= margin; });
  };
  if (earlier.inside == Inside::label) {
    for (const SuggestedLevel& label : suggestions) {
      if (label.inside == Inside::label && is_free(label.level, 0)) return label;
    }
    return {earlier.level + 1, Inside::label};
  }
  // A level within this share of the slider from another would give nearly the same surface.
  constexpr double least_distance = 0.08;
  for (const SuggestedLevel& suggestion : suggestions) {
    if (suggestion.inside == earlier.inside && is_free(suggestion.level, least_distance)) return suggestion;
  }

  // Only levels inside the model count, since outside it there is mostly background.
  const double edge = std::clamp(range.position_of(earlier.level), 0.0, 1.0);
  const double low = earlier.inside == Inside::above ? edge : 0;
  const double high = earlier.inside == Inside::above ? 1 : edge;
  for (double& at : taken) at = std::clamp(at, low, high);
  taken.insert(taken.end(), {low, high});
  std::ranges::sort(taken);
  size_t widest = 1;
  for (size_t i = 2; i < taken.size(); ++i) {
    if (taken[i] - taken[i - 1] > taken[widest] - taken[widest - 1]) widest = i;
  }
  const double middle = (taken[widest - 1] + taken[widest]) / 2;
  const double level = range.value_at(middle);
  return {survey.round_level({level, (level - range.value_at(taken[widest - 1])) / 8}), earlier.inside};
}

bool is_one_value(const Scene& scene, const Colouring& colouring, std::optional<ItemId> owner) {
  if (colouring.by != ColourBy::volume) return false;
  const Volume& read = *scene.volume(colouring.source);
  std::optional<double> level;
  for (const Surface& surface : scene.surfaces()) {
    const bool takes_it = owner ? surface.id == *owner
                                : surface.visible && surface.mapped && surface.colouring.by == ColourBy::none;
    if (!takes_it) continue;
    const Volume& own = *scene.volume(surface.source);
    const bool is_same = &own == &read || (!own.source.empty() && own.source == read.source &&
                                           own.read_options == read.read_options);
    // A cap runs through other values.
    if (!is_same || surface.frame != colouring.frame || surface.level != level.value_or(surface.level) ||
        (scene.cap && is_cut(scene, surface)))
      return false;
    level = surface.level;
  }
  return level.has_value();
}

}  // namespace isolens::gui
