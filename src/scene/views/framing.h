// Where the world appears in a scene's image.
#pragma once

#include <optional>

#include "scene/scene.h"

namespace isolens {

/// The part of the image that shows the surfaces: all of it, unless the slice views take the right side.
kernels::PixelRect view_rect(const Scene& scene);

struct Ray {
  glm::dvec3 origin;
  /// Of unit length.
  glm::dvec3 direction;
};

/// Image points are in pixels from the top left corner, so the first pixel's centre is (0.5, 0.5).
class Framing {
 public:
  explicit Framing(const Scene& scene);

  /// Nothing for a point behind the eye.
  std::optional<glm::dvec2> image_point(const glm::dvec3& world) const;
  Ray ray_through(const glm::dvec2& point) const;
  const View& view() const { return view_; }

 private:
  View view_;
  bool is_perspective_;
  glm::dvec2 centre_{};
  /// At the point looked at.
  double pixels_per_unit_ = 1;
};

}  // namespace isolens
