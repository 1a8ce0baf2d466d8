#include "scene/first_picture.h"

#include <algorithm>
#include <climits>
#include <glm/geometric.hpp>

#include "mesh/elements.h"
#include "mesh/molecule.h"
#include "scene/colours/transfer_presets.h"
#include "scene/renderings.h"
#include "scene/sources.h"
#include "scene/surface_points.h"
#include "scene/views/subject.h"
#include "volume/distinct_colours.h"

namespace isolens {
namespace {

int shortest_side(const Volume& volume) { return std::min({volume.dims.x, volume.dims.y, volume.dims.z}); }
int longest_side(const Volume& volume) { return std::max({volume.dims.x, volume.dims.y, volume.dims.z}); }

/// A surface through a few slices is a ribbon or a tangle, and says little without the slices themselves.
bool has_few_slices(const Volume& volume) {
  constexpr int few_in_a_scan = 32;
  constexpr int least_flatness = 8;
  const int slices = shortest_side(volume);
  return slices <= few_in_a_scan &&
         (volume.is_lps ? longest_side(volume) > slices : longest_side(volume) >= least_flatness * slices);
}

/// Returns `usual`, unless some atoms have nearly that colour, as silicon has.
Colour colour_unlike_atoms(const Volume& volume, Colour usual) {
  // Atoms differ from a surface in shape too, so their colours may be nearer than those of two surfaces.
  constexpr int least_distance = 6000;
  constexpr size_t candidates = 6;
  const std::vector<int> elements = elements_of(volume);
  const auto from_atoms = [&](Colour colour) {
    int least = INT_MAX;
    for (const int element : elements)
      least = std::min(least, colour_distance(colour, element_colour(element)));
    return least;
  };
  if (from_atoms(usual) >= least_distance) return usual;
  return std::ranges::max(distinct_colours(candidates), {}, from_atoms);
}

}  // namespace

void apply_window_defaults(Scene& scene) {
  // A density wraps its atoms, which show through it at this opacity.
  constexpr double opacity_around_atoms = 0.5;
  set_first_surfaces(scene, 0, Defaults::window);
  scene.clean_cuts = true;
  scene.pieces_before_cuts = true;
  scene.colours_meshes = true;
  scene.thins_points = true;
  scene.figure.lettering = Lettering::type;
  scene.view().slices.shows_positions = true;
  scene.view().slices.takes_background = true;
  // A label is solid, wherever it is cut.
  if (!scene.label_maps().empty()) scene.cap = true;
  const Volume& volume = *scene.first_volume();
  scene.model().shows_cell = scene.model().bonds_across = volume.is_periodic;
  if (volume.is_lps && volume.is_stored_as_ras) scene.coordinates = Coordinates::ras;
  if (!volume.atoms.empty() && scene.surfaces().size() == 1) {
    Surface& density = scene.surfaces()[0];
    density.opacity = opacity_around_atoms;
    density.colour = colour_unlike_atoms(volume, density.colour);
  }
  if (has_channels_to_blend(volume) && !volume.has_label_layers) {
    scene.surfaces().clear();
    scene.label_maps().clear();
    scene.renderings() =
        renderings_like(volume, {.source = scene.sources.front().id,
                                 .mode = holds_colours(volume) ? VolumeMode::composite : VolumeMode::maximum,
                                 .light = VolumeLight::none});
    scene.items.assign_ids();
  }
  if (!volume.is_sample() && has_few_slices(volume)) scene.view().slices.shown = true;
}

void frame_subject(Scene& scene) {
  constexpr double margin = 1.08;
  // The grid's own view stays unless the subject would come out larger by this factor.
  constexpr double least_gain = 1.1;
  const Volume& volume = *scene.first_volume();
  // A sample knows its own view, and what a simulation shows first says little of where it will go.
  const bool may_move = volume.time_steps() > 1 && !volume.is_lps;
  if ((volume.is_sample() && scene.sources.size() == 1) || may_move) return;
  std::vector<glm::dvec3> points = outline_of_surfaces(scene);
  std::ranges::copy(points_of_other_items(scene), std::back_inserter(points));
  if (points.empty()) return;
  const BoundingSphere all = bounding_sphere(scene);
  const bool is_all_in_view = std::ranges::all_of(points, [&](const glm::dvec3& point) {
    return glm::distance(point, all.centre) * scene.camera().zoom <= all.radius;
  });
  const double gain = all.radius / scene.camera().zoom / (margin * sphere_around(points).radius);
  // The outline is only as exact as a voxel, which in a tiny grid is much of the subject.
  constexpr int least_side = 8;
  if (!is_all_in_view || (gain > least_gain && longest_side(volume) >= least_side))
    frame_points(scene, points, margin);
}

Scene make_window_scene(std::shared_ptr<const Volume> volume) {
  Scene scene = make_scene(std::move(volume));
  apply_window_defaults(scene);
  frame_subject(scene);
  return scene;
}

}  // namespace isolens
