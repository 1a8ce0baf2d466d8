#include "scene/views/framing.h"
#include "scene/figure/layout.h"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace isolens {

kernels::PixelRect view_place(const Scene& scene, size_t view) { return view_places(scene).at(view); }

std::vector<kernels::PixelRect> view_places(const Scene& scene) { return lay_out(scene).places; }

Camera camera_of(const Scene& scene, size_t view) {
  const std::optional<glm::dvec2>& link = scene.views.at(view).link;
  if (view == 0 || !link) return scene.views[view].camera;
  Camera camera = scene.camera();
  camera.azimuth += link->x;
  camera.elevation += link->y;
  return camera;
}

void set_camera(Scene& scene, size_t view, Camera camera) {
  const std::optional<glm::dvec2> link = view == 0 ? std::nullopt : scene.views.at(view).link;
  if (link) {
    camera.azimuth -= link->x;
    camera.elevation -= link->y;
  }
  scene.views[link ? 0 : view].camera = camera;
}

Scene isolate_view(Scene scene, size_t view) {
  const kernels::PixelRect place = view_place(scene, view);
  return isolate_view(std::move(scene), view, place);
}

Scene isolate_view(Scene scene, size_t view, const kernels::PixelRect& place) {
  Figure& figure = scene.figure;
  if (uses_type(scene)) figure.lettering = Lettering::type;
  figure.is_part = true;
  figure.print_width *= 1.0 * std::max(place.width(), 1) / scene.width;
  View alone = scene.views[view];
  alone.camera = camera_of(scene, view);
  alone.place = View().place;
  scene.mode = alone.mode.value_or(scene.mode);
  scene.views = {std::move(alone)};
  scene.width = place.width();
  scene.height = place.height();
  return scene;
}

std::optional<size_t> view_at(const Scene& scene, glm::ivec2 pixel) {
  const std::vector<kernels::PixelRect> places = view_places(scene);
  for (size_t view = scene.views.size(); view-- > 0;) {
    if (!places[view].overlap({pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}).empty()) return view;
  }
  return std::nullopt;
}

kernels::PixelRect view_rect(const Scene& scene) {
  kernels::PixelRect rect = view_place(scene, 0);
  const SlicePanel& panel = scene.view().slices;
  if (!panel.shown) return rect;
  if (!has_camera_view(scene.view())) return {rect.left, rect.top, rect.left, rect.top};
  const auto divided = [](int length, double share) {
    constexpr double least_share = 0.1;
    return static_cast<int>(
        std::ceil(length * (share == 0 ? 0.5 : std::clamp(share, least_share, 1 - least_share))));
  };
  if (panel.layout == SliceLayout::four_up) rect.bottom = rect.top + divided(rect.height(), panel.dividers.y);
  // In a strip, three slices lie one above the other, each a little wider than high.
  rect.right = panel.layout == SliceLayout::four_up || panel.dividers.x != 0
                   ? rect.left + divided(rect.width(), panel.dividers.x)
                   : rect.right - std::min(rect.height() * 5 / 12, rect.width() / 3);
  return rect;
}

kernels::PixelRect camera_rect(const Scene& scene) {
  return has_camera_view(scene.view()) ? view_rect(scene) : view_place(scene, 0);
}

Framing::Framing(const Scene& scene)
    : view_(place_camera(scene.camera(), bounding_sphere(scene))),
      is_perspective_(!scene.camera().orthographic) {
  const kernels::PixelRect rect = camera_rect(scene);
  centre_ = glm::dvec2(rect.left + rect.right, rect.top + rect.bottom) / 2.0;
  pixels_per_unit_ = std::min(rect.width(), rect.height()) / (2 * view_.half_extent);
}

std::optional<glm::dvec2> Framing::image_point(const glm::dvec3& world) const {
  const glm::dvec3 from_eye = world - view_.eye;
  const double spread = is_perspective_ ? glm::dot(from_eye, view_.forward) / view_.distance : 1;
  if (spread < near_plane) return std::nullopt;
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
