#include "gui/jobs/shown_points.h"

#include <algorithm>
#include <iterator>

#include "export/surface_measures.h"
#include "gui/session/scene_queries.h"
#include "render/surfaces/piece_finder.h"
#include "scene/surface_points.h"
#include "scene/views/slice_layout.h"

namespace isolens::gui {
namespace {

/// More points than this would not move a fitted view or colour range visibly.
constexpr size_t most_points_of_a_mesh = 1 << 18;

bool needs_mesh(const Surface& surface) {
  return surface.visible && (surface.smoothing > 0 || hides_pieces(surface.pieces));
}

std::vector<glm::dvec3> points_of_surfaces(app::Engine* engine, const Scene& scene,
                                           const std::function<bool(const Surface&)>& is_wanted) {
  std::optional<SceneSurfaces> meshes;
  if (needs_meshes_for_points(scene)) meshes.emplace(engine->pipeline().surfaces(scene));
  std::vector<glm::dvec3> points;
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    if (!surface.visible || !is_wanted(surface)) continue;
    if (needs_mesh(surface) && meshes->count_triangles(index) <= most_measured_triangles) {
      const Mesh mesh = meshes->mesh(index);
      const size_t step = mesh.positions.size() / most_points_of_a_mesh + 1;
      for (size_t vertex = 0; vertex < mesh.positions.size(); vertex += step)
        points.push_back(mesh.world_position(vertex));
    } else {
      std::ranges::copy(surface_points(scene, surface), std::back_inserter(points));
    }
  }
  return points;
}

void add_atoms(const Scene& scene, std::vector<glm::dvec3>& points) {
  const SceneSource* const source = atoms_source(scene, scene.model());
  if (source == nullptr || !scene.model().visible || is_hidden_in(scene.view(), scene.model())) return;
  // A ball reaches at most about this many ångströms from its nucleus.
  const double reach = source->volume->units == "angstrom" ? 0.4 : 0;
  for (const Atom& atom : source->volume->atoms)
    points.insert(points.end(), {atom.position - reach, atom.position + reach});
}

void add_corners_of_planes(const Scene& scene, std::vector<glm::dvec3>& points) {
  if (is_hidden_in(scene.view(), scene.slices())) return;
  const Volume& volume = *scene.volume(scene.slices().source);
  for (int axis = 0; axis < 3; ++axis) {
    for (int corner = 0; corner < 8 && has_axis(scene.slices().in_3d, axis); ++corner) {
      glm::ivec3 voxel = glm::ivec3(corner & 1, (corner >> 1) & 1, corner >> 2) * (volume.dims - 1);
      voxel[axis] = slice_cursor(scene)[axis];
      points.push_back(world_position(volume, voxel));
    }
  }
}

}  // namespace

bool needs_meshes_for_points(const Scene& scene) { return std::ranges::any_of(scene.surfaces(), needs_mesh); }

std::vector<glm::dvec3> mapped_points(app::Engine& engine, const Scene& scene) {
  return points_of_surfaces(&engine, scene, &Surface::mapped);
}

std::vector<glm::dvec3> points_in_view(app::Engine* engine, const Scene& scene) {
  std::vector<glm::dvec3> points = points_of_surfaces(
      engine, scene, [&](const Surface& surface) { return !is_hidden_in(scene.view(), surface); });
  if (!points.empty()) return points;
  add_atoms(scene, points);
  add_corners_of_planes(scene, points);
  return points;
}

}  // namespace isolens::gui
