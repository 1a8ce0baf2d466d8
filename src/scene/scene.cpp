#include "scene/scene.h"

#include <algorithm>
#include <array>
#include <utility>

#include "scene/looks.h"
#include "scene/scene_volumes.h"
#include "scene/surface_points.h"
#include "volume/slice_plane.h"

namespace isolens {
namespace {

std::vector<glm::dvec3> volume_corners(const Scene& scene) {
  std::vector<glm::dvec3> corners;
  for (const auto& volume : scene.volumes) {
    const glm::ivec3 last = volume->dims - (scene.wrap && volume->is_periodic ? 0 : 1);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 index = glm::ivec3(corner & 1, (corner >> 1) & 1, corner >> 2) * last;
      corners.emplace_back(volume->index_to_world * glm::dvec4(index, 1));
    }
  }
  return corners;
}

}  // namespace

Scene make_scene(std::shared_ptr<const Volume> volume) {
  Scene scene{.surfaces = first_surfaces(*volume)};
  scene.camera.azimuth = volume->suggested_view.azimuth;
  scene.camera.elevation = volume->suggested_view.elevation;
  scene.camera.roll = volume->suggested_view.roll;
  scene.camera.zoom = volume->suggested_zoom;
  scene.look = first_look;
  scene.atoms = true;
  scene.wrap = volume->is_periodic;
  const bool is_molecule = !volume->atoms.empty() && !volume->is_periodic;
  scene.volumes.push_back(std::move(volume));
  scene.slices = first_slices(scene, 0);
  if (is_molecule && scene.camera.zoom == 1) scene.camera.zoom = zoom_for_molecule(scene);
  return scene;
}

Slices first_slices(const Scene& scene, int volume) {
  const Volume& sliced = *scene.volumes.at(volume);
  return {.volume = volume, .cursor = sliced.dims / 2, .window = first_window(sliced, 0)};
}

int sliced_frame(const Scene& scene) {
  const auto surface = std::ranges::find(scene.surfaces, scene.slices.volume, &Surface::volume);
  return surface == scene.surfaces.end() ? 0 : surface->frame;
}

bool is_opaque(const Scene& scene) {
  return scene.compositor == Compositor::alpha &&
         std::ranges::all_of(scene.surfaces,
                             [](const Surface& surface) { return surface.opacity >= 1 || !surface.visible; });
}

int layer_count(const Scene& scene) {
  constexpr int usual = 8;
  if (scene.layers) return *scene.layers;
  if (scene.inspection != Inspection::none) return std::max(usual, scene.inspected_layer + 1);
  return is_opaque(scene) ? 1 : usual;
}

BoundingSphere bounding_sphere(const Scene& scene) { return sphere_around(volume_corners(scene)); }

}  // namespace isolens
