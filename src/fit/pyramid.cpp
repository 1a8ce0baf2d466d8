#include "fit/pyramid.h"

#include <cmath>
#include <glm/matrix.hpp>

#include "render/coarse_scene.h"

namespace isolens::fit {
namespace {

/// A finer surface than this is too slow to search.
constexpr uint32_t most_faces = 400'000;

/// The result is only proportional to the area.
double area_of(const LiveSurface& surface) {
  const double side = std::cbrt(std::abs(glm::determinant(glm::dmat3(surface.source().index_to_world))));
  return surface.mesh().size.faces * side * side;
}

}  // namespace

Pyramid::Pyramid(kernels::Backend& backend, const Scene& scene) {
  for (const size_t max_voxels : {150'000, 1'200'000, 10'000'000, 140'000'000}) {
    const auto coarse = coarse_volume(scene, scene.surfaces().front(), max_voxels);
    show_coarse(scenes_.emplace_back(scene), 0, coarse);
    surfaces_.emplace_back(backend, scenes_.back());
    if (!coarse) break;
  }
}

size_t Pyramid::resolution_for(double level) {
  constexpr double kept_share = 0.65;
  size_t reference = 0;
  for (size_t resolution = 0; resolution <= finest(); ++resolution) {
    Scene scene = scenes_[resolution];
    scene.surfaces().front().level = level;
    surfaces_[resolution].extract(scene);
    if (surfaces_[resolution].mesh().size.faces > most_faces) break;
    reference = resolution;
  }
  size_t resolution = 0;
  while (area_of(surfaces_[resolution]) < kept_share * area_of(surfaces_[reference])) ++resolution;
  return resolution;
}

}  // namespace isolens::fit
