#include "render/draw/lens.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "kernels/shared/shade/inspect.h"
#include "render/to_kernel.h"
#include "scene/views/framing.h"

namespace isolens {
namespace {

using kernels::LinearForm;
using kernels::Primitive;

/// This many radii are enough for a disc to clear a surface that slopes by 60 degrees.
constexpr double point_lift = 2;

}  // namespace

Lens::Lens(const Scene& scene)
    : is_perspective_(!scene.camera().orthographic),
      image_size_(scene.width, scene.height),
      point_radius_(2 * scene.point_radius / std::min(scene.width, scene.height)),
      points_lie_on_surface_(scene.mode == DrawMode::both),
      points_fade_(scene.mode == DrawMode::points && layer_count(scene) > 1),
      inspection_(scene.inspection) {
  const BoundingSphere bounds = bounding_sphere(scene);
  view_ = place_camera(scene.camera(), bounds);
  const kernels::PixelRect rect = camera_rect(scene);
  const double short_side = std::min(scene.width, scene.height);
  half_extent_ = view_.half_extent * (short_side / std::min(rect.width(), rect.height()));
  shift_ = (image_size_ - glm::dvec2(rect.width(), rect.height())) / short_side;
  // A parallel view starts in front of the whole scene, so zooming never cuts into it.
  const double to_front = glm::dot(view_.forward, bounds.centre - view_.target) - 2 * bounds.radius;
  depth_origin_ = is_perspective_ ? view_.eye : view_.target + view_.forward * to_front;
  depth_unit_ = is_perspective_ ? view_.distance : bounds.radius;
  const double to_centre = glm::dot(view_.forward, bounds.centre - depth_origin_);
  depth_range_ =
      glm::dvec2(std::max(to_centre - bounds.radius, 0.0), to_centre + bounds.radius) / depth_unit_;
}

kernels::Batch Lens::batch(const glm::dmat4& index_to_world, Primitive primitive) const {
  const auto measure_along = [&](const glm::dvec3& direction, double unit) {
    return to_form(glm::dvec4(direction, -glm::dot(direction, depth_origin_)) * index_to_world / unit);
  };
  kernels::Batch batch{.primitive = primitive};
  if (is_coloured_when_drawn(inspection_)) batch.inspection = inspection_;
  batch.projection.x = measure_along(-view_.right, half_extent_);
  batch.projection.y = measure_along(view_.up, half_extent_);
  batch.projection.z = measure_along(view_.forward, depth_unit_);
  if (is_perspective_) {
    batch.projection.w = batch.projection.z;
    batch.projection.near_plane = static_cast<float>(near_plane);
    batch.projection.perspective_correct = true;
  }
  const auto shift = [&](LinearForm& form, float distance) {
    const LinearForm& w = batch.projection.w;
    if (distance != 0) form = {form.slope + w.slope * distance, form.offset + w.offset * distance};
  };
  shift(batch.projection.x, static_cast<float>(shift_.x));
  shift(batch.projection.y, static_cast<float>(shift_.y));
  batch.normal_to_view = {to_kernel<float>(-view_.right), to_kernel<float>(view_.up),
                          to_kernel<float>(view_.forward)};
  if (primitive == Primitive::points) {
    batch.point_radius = static_cast<float>(point_radius_);
    batch.points_fade = points_fade_;
    if (points_lie_on_surface_)
      batch.point_lift = static_cast<float>(point_lift * point_radius_ * half_extent_ / depth_unit_);
  }
  return batch;
}

glm::dvec3 Lens::world_position(glm::ivec2 pixel, double depth) const {
  const glm::dvec2 ndc =
      (image_size_ - 1.0 - 2.0 * glm::dvec2(pixel)) / std::min(image_size_.x, image_size_.y);
  const double spread = half_extent_ * (is_perspective_ ? depth : 1);
  return depth_origin_ + view_.forward * (depth * depth_unit_) +
         (view_.up * (ndc.y - shift_.y) - view_.right * (ndc.x - shift_.x)) * spread;
}

kernels::ViewRays Lens::rays() const {
  const double short_side = std::min(image_size_.x, image_size_.y);
  return {.left = static_cast<float>((image_size_.x - 1) / short_side - shift_.x),
          .top = static_cast<float>((image_size_.y - 1) / short_side - shift_.y),
          .step = static_cast<float>(2 / short_side),
          .spread = static_cast<float>(half_extent_ / depth_unit_),
          .is_perspective = is_perspective_};
}

glm::dmat4 Lens::view_to_world() const {
  return {glm::dvec4(-view_.right * depth_unit_, 0), glm::dvec4(view_.up * depth_unit_, 0),
          glm::dvec4(view_.forward * depth_unit_, 0), glm::dvec4(depth_origin_, 1)};
}

}  // namespace isolens
