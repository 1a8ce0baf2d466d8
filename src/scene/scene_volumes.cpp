#include "scene/scene_volumes.h"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "scene/colouring.h"
#include "volume/label_map.h"

namespace isolens {
namespace {

bool uses_colour(const Scene& scene, Colour colour) {
  return std::ranges::count(scene.surfaces, colour, &Surface::colour) > 0;
}

void add_suggested_surfaces(Scene& scene, int index) {
  const std::vector<SuggestedSurface> suggestions = scene.volumes[index]->suggested_surfaces();
  const std::vector<Colour> palette = distinct_colours(scene.surfaces.size() + suggestions.size());
  const auto is_free = [&](Colour colour) { return !uses_colour(scene, colour); };
  for (const SuggestedSurface& suggested : suggestions) {
    const auto free = std::ranges::find_if(palette, is_free);
    const bool has_own = suggested.colour && is_free(*suggested.colour);
    scene.surfaces.push_back(
        {.volume = index,
         .level = suggested.level,
         .inside = suggested.inside,
         .colour = has_own || free == palette.end() ? suggested.colour.value_or(palette.back()) : *free});
  }
}

}  // namespace

std::vector<Surface> first_surfaces(const Volume& volume) {
  std::vector<Surface> surfaces;
  for (const SuggestedSurface& suggested : volume.suggested_surfaces()) {
    surfaces.push_back({.level = suggested.level,
                        .inside = suggested.inside,
                        .colour = suggested.colour.value_or(default_surface_colour(surfaces.size()))});
  }
  return surfaces;
}

void slice_afresh(Scene& scene, int volume) {
  Slices first = first_slices(scene, volume);
  first.views = scene.slices.views;
  first.projected = scene.slices.projected;
  first.in_3d = scene.slices.in_3d;
  scene.slices = first;
}

void add_volume_with_surfaces(Scene& scene, std::shared_ptr<const Volume> volume) {
  scene.volumes.push_back(std::move(volume));
  add_suggested_surfaces(scene, static_cast<int>(scene.volumes.size()) - 1);
}

void add_volume_for_colours(Scene& scene, std::shared_ptr<const Volume> volume) {
  scene.colouring.by = ColourBy::volume;
  scene.colouring.volume = static_cast<int>(scene.volumes.size());
  scene.colouring.frame = 0;
  scene.volumes.push_back(std::move(volume));
  fit_colouring(scene);
}

void remove_volume(Scene& scene, int index) {
  const glm::dvec3 target = bounding_sphere(scene).centre + scene.camera.pan;
  scene.volumes.erase(scene.volumes.begin() + index);
  if (scene.camera.pan != glm::dvec3(0)) scene.camera.pan = target - bounding_sphere(scene).centre;
  std::erase_if(scene.surfaces, [&](const Surface& surface) { return surface.volume == index; });
  if (Colouring& colouring = scene.colouring; colouring.volume == index) {
    if (colouring.by == ColourBy::volume) colouring.by = ColourBy::none;
    colouring.volume = 0;
    colouring.frame = 0;
  }
  if (scene.slices.volume == index) slice_afresh(scene, 0);

  const auto renumber = [&](int& volume) { volume -= volume > index ? 1 : 0; };
  for (Surface& surface : scene.surfaces) renumber(surface.volume);
  renumber(scene.colouring.volume);
  renumber(scene.slices.volume);
  if (scene.surfaces.empty()) add_suggested_surfaces(scene, 0);
}

void reread_volume(Scene& scene, int index, std::shared_ptr<const Volume> volume) {
  const bool is_resized = scene.volumes[index]->dims != volume->dims;
  const Statistics values = volume->known_statistics();
  const int last_frame = volume->frames - 1;
  scene.volumes[index] = std::move(volume);
  bool levels_suit = true;
  for (Surface& surface : scene.surfaces) {
    if (surface.volume != index) continue;
    if (is_resized) surface.crop = {};
    surface.frame = std::min(surface.frame, last_frame);
    levels_suit &= surface.level >= values.min && surface.level <= values.max;
  }
  if (!levels_suit) {
    std::erase_if(scene.surfaces, [&](const Surface& surface) { return surface.volume == index; });
    add_suggested_surfaces(scene, index);
  }
  if (scene.slices.volume == index && (is_resized || !levels_suit)) slice_afresh(scene, index);
  if (scene.colouring.volume != index) return;
  scene.colouring.frame = std::min(scene.colouring.frame, last_frame);
  if (scene.colouring.by == ColourBy::volume) fit_colouring(scene);
}

Colour unused_surface_colour(const Scene& scene) {
  const std::vector<Colour> palette = distinct_colours(scene.surfaces.size() + 1);
  const auto free = std::ranges::find_if(palette, [&](Colour colour) { return !uses_colour(scene, colour); });
  return free == palette.end() ? palette.back() : *free;
}

std::string describe_mismatch(const Scene& scene, int index) {
  const Volume& first = *scene.volumes.front();
  const Volume& other = *scene.volumes[index];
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
  const BoundingSphere one = bounding_sphere({.volumes = {scene.volumes.front()}});
  const BoundingSphere two = bounding_sphere({.volumes = {scene.volumes[index]}});
  if (glm::distance(one.centre, two.centre) > one.radius + two.radius)
    return fmt::format("{} and {} do not overlap", first.name, other.name);
  return {};
}

}  // namespace isolens
