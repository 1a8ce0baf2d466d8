#include "scene/views/camera.h"

#include <algorithm>
#include <cmath>

#include "kernels/shared/maths/elementary.h"
#include "scene/fields/settings.h"

namespace isolens {
namespace {

constexpr double orbit_degrees_per_short_side = 200;

double wrapped_degrees(double degrees) { return std::remainder(degrees, 360.0); }

}  // namespace

CameraPose place_camera(const Camera& camera, const BoundingSphere& bounds) {
  const auto azimuth = kernels::sincos_degrees(camera.azimuth);
  const auto elevation = kernels::sincos_degrees(camera.elevation);
  const auto turn = kernels::sincos_degrees(camera.roll);
  const auto half_angle = kernels::sincos_degrees(camera.field_of_view / 2);

  const glm::dvec3 to_eye(azimuth.sine * elevation.cosine, -azimuth.cosine * elevation.cosine,
                          elevation.sine);
  const glm::dvec3 level_right(azimuth.cosine, azimuth.sine, 0);
  const glm::dvec3 level_up(-azimuth.sine * elevation.sine, azimuth.cosine * elevation.sine,
                            elevation.cosine);

  const glm::dvec3 target = bounds.centre + camera.pan;
  const double distance = bounds.radius / half_angle.sine / camera.zoom;
  return {.target = target,
          .eye = target + to_eye * distance,
          .right = level_right * turn.cosine - level_up * turn.sine,
          .up = level_up * turn.cosine + level_right * turn.sine,
          .forward = -to_eye,
          .distance = distance,
          .half_extent = distance * half_angle.sine / half_angle.cosine};
}

void orbit(Camera& camera, glm::dvec2 drag) {
  // The drag is undone by the roll first, so that the surface follows the cursor in a rolled view too.
  const auto turn = kernels::sincos_degrees(camera.roll);
  const double across = drag.x * turn.cosine - drag.y * turn.sine;
  const double down = drag.y * turn.cosine + drag.x * turn.sine;
  camera.azimuth = wrapped_degrees(camera.azimuth - across * orbit_degrees_per_short_side);
  camera.elevation = std::clamp(camera.elevation + down * orbit_degrees_per_short_side, -90.0, 90.0);
}

void pan(Camera& camera, const BoundingSphere& bounds, glm::dvec2 drag) {
  const CameraPose view = place_camera(camera, bounds);
  camera.pan += (view.up * drag.y - view.right * drag.x) * (2 * view.half_extent);
}

void zoom(Camera& camera, double factor) {
  const SceneField& field = scene_field("zoom");
  camera.zoom = std::clamp(camera.zoom * factor, field.min, field.max);
}

void roll(Camera& camera, double degrees) { camera.roll = wrapped_degrees(camera.roll + degrees); }

}  // namespace isolens
