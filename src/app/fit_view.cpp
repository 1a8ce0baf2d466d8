#include "app/fit_view.h"

#include <algorithm>
#include <iterator>

#include "export/surface_measures.h"
#include "scene/draw_list.h"
#include "scene/surface_points.h"
#include "scene/views/subject.h"

namespace isolens::app {
namespace {

/// More points than this would not move a fitted view or colour range visibly.
constexpr size_t most_points_of_a_mesh = 1 << 18;

bool needs_mesh(const Surface& surface) {
  return surface.visible && (surface.smoothing > 0 || surface.pieces.hides_pieces());
}

/// Returns false, and adds nothing, if the mesh is too large to fetch.
bool add_vertices(SceneSurfaces& meshes, size_t surface, std::vector<glm::dvec3>& points) {
  if (meshes.count(surface).faces > most_measured_triangles) return false;
  const Mesh mesh = meshes.mesh(surface);
  const size_t step = mesh.positions.size() / most_points_of_a_mesh + 1;
  for (size_t vertex = 0; vertex < mesh.positions.size(); vertex += step)
    points.push_back(mesh.world_position(vertex));
  return true;
}

}  // namespace

bool needs_meshes_for_points(const Scene& scene) { return std::ranges::any_of(scene.surfaces(), needs_mesh); }

std::vector<glm::dvec3> mapped_points(Engine& engine, const Scene& scene) {
  SceneSurfaces meshes = engine.pipeline().surfaces(scene);
  std::vector<glm::dvec3> points;
  for (size_t index = 0; index < scene.surfaces().size(); ++index) {
    const Surface& surface = scene.surfaces()[index];
    const bool is_whole = !scene.volume(surface.source)->is_large();
    if (!surface.visible || !surface.mapped || surface.colouring.by != ColourBy::none ||
        (is_whole && needs_mesh(surface) && add_vertices(meshes, index, points)))
      continue;
    std::ranges::copy(surface_points(scene, surface), std::back_inserter(points));
  }
  return points;
}

std::vector<glm::dvec3> points_in_view(Engine* engine, const Scene& scene) {
  std::vector<glm::dvec3> points = points_of_other_items(scene);
  Scene rest = scene;
  if (engine != nullptr) {
    SceneSurfaces meshes = engine->pipeline().surfaces(scene);
    for (const Contour& drawn : build_draw_list(scene).contours)
      rest.surfaces()[drawn.surface].visible =
          scene.volume(scene.surfaces()[drawn.surface].source)->is_large() ||
          !add_vertices(meshes, drawn.surface, points);
  }
  std::ranges::copy(outline_of_surfaces(rest), std::back_inserter(points));
  return points;
}

void fit_view(Engine& engine, Scene& scene, const SceneSettings& settings) {
  const std::vector<glm::dvec3> points = points_in_view(&engine, scene);
  if (points.empty()) return;
  const Camera given = scene.camera();
  frame_points(scene, points);
  if (settings.contains("zoom")) zoom(scene.camera(), given.zoom);
  if (settings.contains("pan")) scene.camera().pan += given.pan;
}

}  // namespace isolens::app
