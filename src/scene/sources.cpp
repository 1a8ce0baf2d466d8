#include "scene/sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <glm/geometric.hpp>
#include <utility>

#include "scene/fit_colouring.h"
#include "volume/label_map.h"

namespace isolens {
namespace {

/// A built-in item cannot go, so it starts over.
void remove_items_of(Scene& scene, SourceId source) {
  if (scene.slices().source == source) slice_afresh(scene, scene.sources.front().id);
  if (scene.model().source == source) scene.model().source.reset();
  scene.items.for_each_list([&]<class Kind>(std::vector<Kind>& list) {
    if constexpr (requires(Kind item) { item.source; })
      std::erase_if(list, [&](const Kind& item) { return item.source == source; });
  });
  forget_removed_items(scene);
}

}  // namespace

SourceId add_source(Scene& scene, std::shared_ptr<const Volume> volume) {
  uint32_t unused = 0;
  for (const SceneSource& source : scene.sources)
    unused = std::max(unused, static_cast<uint32_t>(source.id) + 1);
  scene.sources.push_back({SourceId{unused}, std::move(volume)});
  return scene.sources.back().id;
}

void set_first_surfaces(Scene& scene) {
  const auto& [source, volume] = scene.sources.front();
  std::vector<Surface> surfaces;
  for (const SuggestedSurface& suggested : volume->suggested_surfaces()) {
    surfaces.push_back({.source = source,
                        .level = suggested.level,
                        .inside = suggested.inside,
                        .colour = suggested.colour.value_or(default_surface_colour(surfaces.size()))});
  }
  scene.surfaces() = std::move(surfaces);
  forget_removed_items(scene);
  scene.items.assign_ids();
}

void add_suggested_surfaces(Scene& scene, SourceId source) {
  const std::vector<SuggestedSurface> suggestions = scene.volume(source)->suggested_surfaces();
  UnusedColours colours(scene, suggestions.size());
  for (const SuggestedSurface& suggested : suggestions) {
    scene.surfaces().push_back({.source = source,
                                .level = suggested.level,
                                .inside = suggested.inside,
                                .colour = colours.take(suggested.colour)});
  }
  scene.items.assign_ids();
}

SourceId add_volume_with_surfaces(Scene& scene, std::shared_ptr<const Volume> volume) {
  const SourceId source = add_source(scene, std::move(volume));
  add_suggested_surfaces(scene, source);
  return source;
}

SourceId add_volume_for_colours(Scene& scene, std::shared_ptr<const Volume> volume) {
  scene.colouring.by = ColourBy::volume;
  scene.colouring.source = add_source(scene, std::move(volume));
  scene.colouring.frame = 0;
  fit_colouring(scene);
  return scene.colouring.source;
}

void remove_source(Scene& scene, SourceId source) {
  const bool had_surfaces = !scene.surfaces().empty();
  const glm::dvec3 earlier_centre = bounding_sphere(scene).centre;
  scene.sources.erase(scene.sources.begin() + static_cast<ptrdiff_t>(scene.source_index(source)));
  for (View& view : scene.views) {
    glm::dvec3& pan = view.camera.pan;
    if (pan != glm::dvec3(0)) pan = earlier_centre + pan - bounding_sphere(scene).centre;
  }
  remove_items_of(scene, source);
  if (Colouring& colouring = scene.colouring; colouring.source == source) {
    if (colouring.by == ColourBy::volume) colouring.by = ColourBy::none;
    colouring.source = scene.sources.front().id;
    colouring.frame = 0;
  }
  if (had_surfaces && scene.surfaces().empty()) add_suggested_surfaces(scene, scene.sources.front().id);
}

void reread_source(Scene& scene, SourceId source, std::shared_ptr<const Volume> volume) {
  const bool is_resized = scene.volume(source)->dims != volume->dims;
  const Statistics values = volume->known_statistics();
  const int last_frame = volume->frames - 1;
  scene.sources[scene.source_index(source)].volume = std::move(volume);
  bool levels_suit = true;
  for (Surface& surface : scene.surfaces()) {
    if (surface.source != source) continue;
    if (is_resized) surface.crop = {};
    surface.frame = std::min(surface.frame, last_frame);
    levels_suit &= surface.level >= values.min && surface.level <= values.max;
  }
  if (!levels_suit) {
    std::erase_if(scene.surfaces(), [&](const Surface& surface) { return surface.source == source; });
    forget_removed_items(scene);
    add_suggested_surfaces(scene, source);
  }
  if (Slices& slices = scene.slices(); slices.source == source) {
    slices.frame = std::min(slices.frame, last_frame);
    if (is_resized || !levels_suit) slice_afresh(scene, source);
  }
  if (scene.colouring.source != source) return;
  scene.colouring.frame = std::min(scene.colouring.frame, last_frame);
  if (scene.colouring.by == ColourBy::volume) fit_colouring(scene);
}

UnusedColours::UnusedColours(const Scene& scene, size_t wanted)
    : palette_(distinct_colours(scene.surfaces().size() + wanted)) {
  for (const Surface& surface : scene.surfaces()) used_.insert(std::bit_cast<uint32_t>(surface.colour));
}

Colour UnusedColours::take(std::optional<Colour> preferred) {
  const auto claim = [&](Colour colour) { return used_.insert(std::bit_cast<uint32_t>(colour)).second; };
  if (preferred && claim(*preferred)) return *preferred;
  for (; next_ < palette_.size(); ++next_) {
    if (claim(palette_[next_])) return palette_[next_];
  }
  return preferred.value_or(palette_.back());
}

std::string describe_mismatch(const Scene& scene, SourceId source) {
  const Volume& first = *scene.first_volume();
  const Volume& other = *scene.volume(source);
  if (first.units != other.units) {
    const auto units = [](const Volume& volume) {
      return volume.units.empty() ? "unknown units" : volume.units;
    };
    return fmt::format("{} is in {} and {} in {}; their coordinates are used as they are", first.name,
                       units(first), other.name, units(other));
  }
  if (first.has_geometry != other.has_geometry) {
    return fmt::format("{} has no geometry, so its voxel indices stand for world coordinates",
                       first.has_geometry ? other.name : first.name);
  }
  const BoundingSphere one = bounding_sphere({.sources = {scene.sources.front()}});
  const BoundingSphere two = bounding_sphere({.sources = {{source, scene.volume(source)}}});
  if (glm::distance(one.centre, two.centre) > one.radius + two.radius)
    return fmt::format("{} and {} do not overlap", first.name, other.name);
  return {};
}

}  // namespace isolens
