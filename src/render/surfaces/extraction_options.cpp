#include "render/surfaces/extraction_options.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>

#include "render/to_kernel.h"

namespace isolens {

kernels::SurfaceOptions surface_options(const Scene& scene, const Surface& surface) {
  const Volume& volume = *scene.volume(surface.source);
  const glm::dmat3 rows = glm::transpose(glm::dmat3(volume.index_to_world));
  kernels::SurfaceOptions options{
      .level = surface.level,
      .inside = surface.inside,
      .crop = surface.crop,
      .cap = scene.cap,
      .drop_nan = scene.drop_nan,
      .axes = {to_kernel<double>(rows[0]), to_kernel<double>(rows[1]), to_kernel<double>(rows[2])}};
  if (scene.clip_plane) {
    // The plane is scaled so that it fits floats, however it was typed.
    constexpr double farthest = 1e30;
    const glm::dvec4 plane = *scene.clip_plane * volume.index_to_world;
    const double scale = std::max({std::abs(plane.x), std::abs(plane.y), std::abs(plane.z)});
    options.clip = to_form({glm::dvec3(plane) / scale, std::clamp(plane.w / scale, -farthest, farthest)});
  }
  return options;
}

}  // namespace isolens
