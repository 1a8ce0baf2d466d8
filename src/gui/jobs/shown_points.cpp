#include "gui/jobs/shown_points.h"

#include <algorithm>
#include <iterator>

#include "export/surface_measures.h"
#include "render/surfaces/piece_finder.h"
#include "scene/surface_points.h"

namespace isolens::gui {
namespace {

/// More points than this would not move a fitted view or colour range visibly.
constexpr size_t most_points_of_a_mesh = 1 << 18;

bool needs_mesh(const Surface& surface) {
  return surface.visible && (surface.smoothing > 0 || hides_pieces(surface.pieces));
}

}  // namespace

bool needs_meshes_for_points(const Scene& scene) { return std::ranges::any_of(scene.surfaces, needs_mesh); }

std::vector<glm::dvec3> shown_points(Pipeline& pipeline, const Scene& scene, bool only_mapped) {
  std::vector<glm::dvec3> points;
  for (size_t index = 0; index < scene.surfaces.size(); ++index) {
    const Surface& surface = scene.surfaces[index];
    if (only_mapped && !surface.mapped) continue;
    if (needs_mesh(surface) && pipeline.count_triangles(scene, index) <= most_measured_triangles) {
      const Mesh mesh = pipeline.mesh(scene, index);
      const size_t step = mesh.positions.size() / most_points_of_a_mesh + 1;
      for (size_t vertex = 0; vertex < mesh.positions.size(); vertex += step)
        points.push_back(mesh.world_position(vertex));
    } else if (surface.visible) {
      std::ranges::copy(surface_points(scene, surface), std::back_inserter(points));
    }
  }
  return points;
}

}  // namespace isolens::gui
