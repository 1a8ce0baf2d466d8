#include "scene/sources.h"

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <utility>

#include "scene/colours/fit_colouring.h"
#include "scene/frame_users.h"
#include "scene/labels/label_maps.h"
#include "scene/map_zone.h"
#include "scene/renderings.h"
#include "volume/distinct_colours.h"
#include "volume/labels/label_guess.h"
#include "volume/levels/first_level.h"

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

/// The two signs of a map get the first pair of colours that is unlike those of all other surfaces.
void give_unused_pair(const Scene& scene, std::vector<Surface>& signs) {
  using Pair = std::array<Colour, 2>;
  // Colours that are nearer than this, by `colour_distance`, are mistaken for each other once they are lit.
  constexpr int least_distance = 3 * 64 * 64;
  const auto pairs = std::to_array<Pair>({{signs.front().colour, signs.back().colour},
                                          {positive_colour, negative_colour},
                                          {missing_density_colour, Colour{0xd8, 0x50, 0xc8}},
                                          {Colour{0xf0, 0xe0, 0x38}, Colour{0x70, 0x48, 0xd8}},
                                          {Colour{0xd0, 0x28, 0x48}, Colour{0x28, 0xe0, 0xd0}}});
  const auto distance_from_scene = [&](const Pair& pair) {
    int least = least_distance;
    for (const Surface& surface : scene.surfaces()) {
      for (const Colour colour : pair) least = std::min(least, colour_distance(colour, surface.colour));
    }
    return least;
  };
  const Pair best = std::ranges::max(pairs, {}, distance_from_scene);
  signs.front().colour = best[0];
  signs.back().colour = best[1];
}

/// Adds a label map to the scene, or else returns the surfaces that the frame opens with.
std::vector<Surface> open_source(Scene& scene, SourceId source, int frame, Defaults defaults) {
  const Volume& volume = *scene.volume(source);
  if (volume.structure) return {};
  const std::vector<SuggestedSurface> suggestions = opening_surfaces(volume, frame, defaults);
  const LabelMap map = new_label_map(scene, source, frame, defaults);
  std::vector<Surface> surfaces;
  if (volume.holds_labels(frame)) {
    const bool is_suggested = suggestions.front().inside == Inside::label;
    const bool has_many = volume.is_large() || volume.segments.size() > most_label_surfaces ||
                          (!is_suggested && volume.label_index(frame)->regions().size() > 1);
    if (defaults == Defaults::window || has_many) {
      scene.label_maps().push_back(map);
      return {};
    }
    for (int layer = 0; !volume.segments.empty() && layer < label_layers(volume); ++layer)
      std::ranges::move(label_surfaces(scene, map, layer), std::back_inserter(surfaces));
    if (!surfaces.empty()) return surfaces;
  }
  for (const SuggestedSurface& suggested : suggestions) {
    surfaces.push_back({.source = source,
                        .frame = suggested.frame.value_or(frame),
                        .level = suggested.level,
                        .inside = suggested.inside,
                        .colour = suggested.colour.value_or(default_surface_colour(surfaces.size()))});
    if (suggested.inside == Inside::label)
      surfaces.back().name = label_name(volume, map, {0, static_cast<int64_t>(suggested.level)});
  }
  return surfaces;
}

/// Call once a source has been added. A model is shown, and shows through the maps that come before or after
/// it.
void suit_to_models(Scene& scene, SourceId added, Defaults defaults) {
  constexpr double opacity_around_model = 0.3;
  const auto is_model = [](const SceneSource& source) { return source.volume->structure != nullptr; };
  const bool has_added_model = is_model(scene.sources.back());
  if (std::ranges::none_of(scene.sources, is_model)) return;
  if (has_added_model && atoms_source(scene, scene.model())->id != added) {
    scene.items.add(Model{.source = added, .visible = true});
  } else if (has_added_model) {
    scene.model().visible = true;
  } else if (scene.volume(scene.slices().source)->structure) {
    slice_afresh(scene, added);
  }
  for (Surface& surface : scene.surfaces()) {
    if (!has_added_model && surface.source != added) continue;
    if (surface.opacity == 1) surface.opacity = opacity_around_model;
    // Crystallographers are used to this blue, and the usual ivory would be lost among the atoms.
    if (surface.colour == default_surface_colour(0)) surface.colour = negative_colour;
  }
  if (defaults != Defaults::window || scene.surfaces().empty()) return;
  if (scene.model().residues.empty()) scene.model().residues = usual_whole_model(scene);
}

/// Call once a source has been added. Whichever came first, labels show through a scan, and findings show
/// through labels.
void suit_to_labels(Scene& scene, SourceId added) {
  constexpr double glass = 0.07;
  constexpr Colour glass_colour{0xd8, 0xe0, 0xec};
  constexpr double opacity_around_findings = 0.15;
  if (scene.label_maps().empty()) return;
  const bool has_added_labels = has_label_map_of(scene, added);
  // Labels belong over the scan that they were drawn on.
  if (has_label_map_of(scene, scene.slices().source) && !has_added_labels) slice_afresh(scene, added);
  bool meets_findings = false;
  for (Surface& surface : scene.surfaces()) {
    if (surface.source != added && !has_added_labels) continue;
    if (shows_findings(scene, surface.source)) {
      meets_findings |= surface.visible;
    } else if (surface.opacity == 1 && surface.inside == Inside::above) {
      surface.opacity = glass;
      if (surface.colour == default_surface_colour(0)) surface.colour = glass_colour;
      scene.view().slices.shows_contours = false;
    }
  }
  for (LabelMap& map : scene.label_maps()) {
    const bool is_newly_met = map.source == added || !has_added_labels;
    if (meets_findings && is_newly_met && map.opacity == 1) map.opacity = opacity_around_findings;
  }
}

}  // namespace

SourceId add_source(Scene& scene, std::shared_ptr<const Volume> volume) {
  uint32_t unused = 0;
  for (const SceneSource& source : scene.sources)
    unused = std::max(unused, static_cast<uint32_t>(source.id) + 1);
  scene.sources.push_back({SourceId{unused}, std::move(volume)});
  return scene.sources.back().id;
}

void set_first_surfaces(Scene& scene, int frame, Defaults defaults) {
  const SourceId source = scene.sources.front().id;
  scene.surfaces().clear();
  std::erase_if(scene.label_maps(), [&](const LabelMap& map) { return map.source == source; });
  forget_removed_items(scene);
  scene.surfaces() = open_source(scene, source, frame, defaults);
  scene.items.assign_ids();
}

void add_suggested_surfaces(Scene& scene, SourceId source, Defaults defaults) {
  std::vector<Surface> surfaces = open_source(scene, source, 0, defaults);
  const bool is_crystal = scene.volume(source)->quantity == Quantity::crystal_density;
  if (defaults == Defaults::window && !is_crystal && surfaces.size() == 2 &&
      surfaces.back().inside == Inside::below)
    give_unused_pair(scene, surfaces);
  UnusedColours colours(scene, surfaces.size());
  const bool has_own_colours = !scene.volume(source)->segments.empty();
  for (Surface& surface : surfaces) {
    if (!has_own_colours) surface.colour = colours.take(surface.colour);
    scene.surfaces().push_back(std::move(surface));
  }
  scene.items.assign_ids();
}

bool shows_findings(const Scene& scene, SourceId source) {
  const auto first = std::ranges::find(scene.surfaces(), source, &Surface::source);
  if (first == scene.surfaces().end()) return false;
  // Levels such as +3 σ and -3 σ lie about the mean, which is seldom exactly zero.
  const auto is_about_opposite = [&](const Surface& other) {
    constexpr double most_imbalance = 0.1;
    return other.source == source && other.inside != first->inside &&
           std::abs(other.level + first->level) <= most_imbalance * std::abs(first->level);
  };
  return scene.volume(source)->quantity == Quantity::t_or_z_statistic ||
         std::ranges::any_of(scene.surfaces(), is_about_opposite);
}

SourceId add_volume_with_surfaces(Scene& scene, std::shared_ptr<const Volume> volume, Defaults defaults) {
  const SourceId source = add_source(scene, std::move(volume));
  add_suggested_surfaces(scene, source, defaults);
  suit_to_models(scene, source, defaults);
  if (defaults == Defaults::window) suit_to_labels(scene, source);
  return source;
}

SourceId add_volume_for_colours(Scene& scene, std::shared_ptr<const Volume> volume) {
  scene.colouring.by = ColourBy::volume;
  scene.colouring.source = add_source(scene, std::move(volume));
  scene.colouring.frame = frame_in_step(scene, scene.colouring.source).value_or(0);
  fit_colouring(scene);
  return scene.colouring.source;
}

SourceId add_volume_as_heat_map(Scene& scene, std::shared_ptr<const Volume> volume) {
  const SourceId source = add_source(scene, std::move(volume));
  scene.items.add(HeatMap{.source = source});
  fit_heat_maps(scene);
  return source;
}

std::optional<int> frame_in_step(const Scene& scene, SourceId source, int channel) {
  const auto surface = std::ranges::find_if(scene.surfaces(), &Surface::mapped);
  if (surface == scene.surfaces().end()) return std::nullopt;
  const Volume& leader = *scene.volume(surface->source);
  const Volume& follower = *scene.volume(source);
  // Frames of unknown kind may be channels, and a surface has only one value of its own channel.
  if (source == surface->source && !follower.is_time_series) return std::nullopt;
  if (follower.time_steps() == 1 || follower.time_steps() != leader.time_steps()) return std::nullopt;
  return follower.frame_at(leader.frame_id(surface->frame).time, channel);
}

void remove_source(Scene& scene, SourceId source) {
  const auto has_meshes = [&] { return !scene.surfaces().empty() || !scene.label_maps().empty(); };
  const bool had_meshes = has_meshes();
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
  for (Surface& surface : scene.surfaces()) {
    if (surface.colouring.source == source && surface.colouring.by == ColourBy::volume)
      surface.colouring = {};
  }
  if (atoms_source(scene, scene.model()) == nullptr) scene.model().residues.clear();
  if (had_meshes && !has_meshes()) add_suggested_surfaces(scene, scene.sources.front().id, Defaults::window);
}

void limit_frames(Scene& scene, SourceId source) {
  for_each_frame_user(scene, [&](auto& user) {
    if (user.source == source) user.frame = std::min(user.frame, scene.volume(source)->frames - 1);
  });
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

void give_labels_a_level(Scene& scene) {
  if (!scene.surfaces().empty() || scene.label_maps().empty()) return;
  const LabelMap map = scene.label_maps().front();
  scene.label_maps().erase(scene.label_maps().begin());
  forget_removed_items(scene);
  scene.items.add(Surface{.source = map.source,
                          .frame = map.frame,
                          .level = 0.5,
                          .colour = default_surface_colour(0),
                          .crop = map.crop});
}

void add_later_labels(Scene& scene) {
  const Volume& volume = *scene.first_volume();
  std::vector<Surface>& surfaces = scene.surfaces();
  const std::vector<SuggestedSurface> first = volume.suggested_surfaces();
  if (volume.has_label_layers || first.front().inside != Inside::label ||
      !std::ranges::equal(surfaces, first, {}, &Surface::level, &SuggestedSurface::level))
    return;
  for (int frame = 1; frame < volume.frames; ++frame) {
    const std::vector<SuggestedSurface> suggestions = volume.suggested_surfaces_in(frame);
    if (suggestions.front().inside != Inside::label && volume.holds_labels(frame)) {
      LabelMap map = new_label_map(scene, surfaces.front().source, 0, Defaults::command_line);
      std::tie(map.crop, map.opacity) = std::tie(surfaces.front().crop, surfaces.front().opacity);
      surfaces.clear();
      forget_removed_items(scene);
      scene.items.add(std::move(map));
      return;
    }
    for (const SuggestedSurface& later : suggestions) {
      if (later.inside != Inside::label || std::ranges::count(surfaces, later.level, &Surface::level) > 0)
        continue;
      Surface added = surfaces.back();
      added.level = later.level;
      added.name.clear();
      added.colour = UnusedColours(scene, 1).take(later.colour);
      scene.items.add(std::move(added));
    }
  }
}

}  // namespace isolens
