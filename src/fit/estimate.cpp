#include "fit/estimate.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

namespace isolens::fit {
namespace {

void aim(Camera& camera, const glm::dvec3& forward, const glm::dvec3& right) {
  camera.azimuth = glm::degrees(std::atan2(-forward.x, forward.y));
  camera.elevation = glm::degrees(std::atan2(-forward.z, std::hypot(forward.x, forward.y)));
  camera.roll = 0;
  const CameraPose upright = place_camera(camera, {});
  camera.roll = glm::degrees(std::atan2(-glm::dot(right, upright.up), glm::dot(right, upright.right)));
}

}  // namespace

Estimate moved(Estimate estimate, const Step& step, const BoundingSphere& bounds) {
  Camera& camera = estimate.camera;
  const CameraPose view = place_camera(camera, bounds);
  const glm::dvec3 turn =
      view.right * step[turn_up] + view.up * step[turn_across] + view.forward * step[turn_round];
  if (const double angle = glm::length(turn); angle > 0) {
    const glm::dquat rotation = glm::angleAxis(angle, turn / angle);
    aim(camera, rotation * view.forward, rotation * view.right);
  }
  camera.pan += (view.right * step[pan_across] + view.up * step[pan_up]) * view.half_extent;
  zoom(camera, std::exp(step[closer]));
  estimate.level += step[raise_level];
  return estimate;
}

double degrees_between(const Camera& first, const Camera& second) {
  const CameraPose one = place_camera(first, {});
  const CameraPose other = place_camera(second, {});
  const double trace =
      glm::dot(one.right, other.right) + glm::dot(one.up, other.up) + glm::dot(one.forward, other.forward);
  return glm::degrees(std::acos(std::clamp((trace - 1) / 2, -1.0, 1.0)));
}

Scene with_estimate(Scene scene, const Estimate& estimate) {
  scene.camera() = estimate.camera;
  scene.look = estimate.look;
  scene.surfaces().front().level = estimate.level;
  scene.surfaces().front().colour = estimate.colour;
  return scene;
}

}  // namespace isolens::fit
