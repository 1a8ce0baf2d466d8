#include "scene/views/framing.h"

#include <algorithm>
#include <glm/geometric.hpp>

namespace isolens {

kernels::PixelRect view_rect(const Scene& scene) {
  // Three views, one above the other, each a little wider than high.
  const int column = scene.slices.views ? std::min(scene.height * 5 / 12, scene.width / 3) : 0;
  return {0, 0, scene.width - column, scene.height};
}

Framing::Framing(const Scene& scene)
    : view_(place_camera(scene.camera, bounding_sphere(scene))), is_perspective_(!scene.camera.orthographic) {
  const kernels::PixelRect rect = view_rect(scene);
  centre_ = glm::dvec2(rect.left + rect.right, rect.top + rect.bottom) / 2.0;
  pixels_per_unit_ = std::min(rect.width(), rect.height()) / (2 * view_.half_extent);
}

std::optional<glm::dvec2> Framing::image_point(const glm::dvec3& world) const {
  const glm::dvec3 from_eye = world - view_.eye;
  const double spread = is_perspective_ ? glm::dot(from_eye, view_.forward) / view_.distance : 1;
  if (spread < 0.01) return std::nullopt;
  return centre_ + glm::dvec2(glm::dot(from_eye, view_.right), -glm::dot(from_eye, view_.up)) *
                       (pixels_per_unit_ / spread);
}

Ray Framing::ray_through(const glm::dvec2& point) const {
  const glm::dvec2 offset = (point - centre_) / pixels_per_unit_;
  const glm::dvec3 across = view_.right * offset.x - view_.up * offset.y;
  if (!is_perspective_) return {view_.eye + across, view_.forward};
  return {view_.eye, glm::normalize(view_.forward * view_.distance + across)};
}

}  // namespace isolens
