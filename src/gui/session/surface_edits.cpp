#include "gui/session/surface_edits.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "gui/session/scene_queries.h"
#include "scene/sources.h"
#include "scene/surface_points.h"

namespace isolens::gui {

std::optional<size_t> mirror_of(const Scene& scene, size_t surface) {
  const Surface& one = scene.surfaces()[surface];
  if (one.inside == Inside::label) return std::nullopt;
  const auto mirror = std::ranges::find_if(scene.surfaces(), [&](const Surface& other) {
    return other.source == one.source && other.frame == one.frame && other.level == -one.level &&
           other.inside == (one.inside == Inside::above ? Inside::below : Inside::above);
  });
  if (mirror == scene.surfaces().end()) return std::nullopt;
  return static_cast<size_t>(mirror - scene.surfaces().begin());
}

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
  const SuggestedSurface suggested = scene.volume(source)->suggested_surfaces().front();
  Surface added{.source = source,
                .level = suggested.level,
                .inside = suggested.inside,
                .colour = UnusedColours(scene, 1).take(suggested.colour)};
  if (scene.slices().source == source) {
    added.frame = sliced_frame(scene);
    scene.slices().frame = 0;
  }
  return scene.items.add(std::move(added)).id;
}

void remove_surface(Scene& scene, ItemId id) {
  const int frame = sliced_frame(scene);
  remove_item(scene, id);
  if (!has_surface_of(scene, scene.slices().source)) scene.slices().frame = frame;
}

void uncover_added_source(Scene& scene, SourceId added) {
  // This is lower than for two levels of one volume, since a scan's surface has many folds.
  constexpr double see_through = 0.2;
  for (Surface& outer : scene.surfaces()) {
    if (!outer.visible || outer.opacity < 1 || outer.inside == Inside::label) continue;
    const auto inner = std::ranges::find_if(scene.surfaces(), [&](const Surface& other) {
      return other.visible && (other.source == added) != (outer.source == added);
    });
    if (inner == scene.surfaces().end()) continue;
    const std::vector<glm::dvec3> outer_points = surface_points(scene, outer);
    const std::vector<glm::dvec3> inner_points = surface_points(scene, *inner);
    if (outer_points.empty() || inner_points.empty()) continue;
    const BoundingSphere around = sphere_around(outer_points);
    const BoundingSphere within = sphere_around(inner_points);
    if (within.radius >= around.radius || glm::distance(within.centre, around.centre) > around.radius)
      continue;
    outer.opacity = see_through;
  }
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

}  // namespace isolens::gui
