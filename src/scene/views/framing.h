// Where the world appears in a scene's image.
#pragma once

#include <optional>
#include <vector>

#include "scene/scene.h"

namespace isolens {

/// Nothing nearer than this is drawn. It is a share of the distance to the point looked at.
inline constexpr double near_plane = 0.01;

/// The pixels of the picture that one of the views takes. A very thin view may get none. The views share
/// what the title, the legend and the colour bars leave.
kernels::PixelRect view_place(const Scene& scene, size_t view);
/// Each call of either lays out the whole figure, so take this one to go through the views.
std::vector<kernels::PixelRect> view_places(const Scene& scene);
/// The camera that a view has in effect, which may be linked to the first.
Camera camera_of(const Scene& scene, size_t view);
/// Through a linked view this moves the first, and so all that are linked.
void set_camera(Scene& scene, size_t view, Camera camera);

/// The scene whose whole picture is what that view shows.
Scene isolate_view(Scene scene, size_t view);
/// The same, for a caller that knows the view's place.
Scene isolate_view(Scene scene, size_t view, const kernels::PixelRect& place);
/// The uppermost view at a pixel.
std::optional<size_t> view_at(const Scene& scene, glm::ivec2 pixel);

/// The part of the picture that the first view's camera fills: its place, less the slices. It may be empty.
kernels::PixelRect view_rect(const Scene& scene);

/// The same, but where slices fill the view, it is what the camera would fill without them.
kernels::PixelRect camera_rect(const Scene& scene);

struct Ray {
  glm::dvec3 origin;
  /// It has a length of one.
  glm::dvec3 direction;
};

/// Converts between the world and the picture for the first view. Image points are in pixels from the top
/// left corner, so the first pixel's centre is (0.5, 0.5).
class Framing {
 public:
  explicit Framing(const Scene& scene);

  /// Nothing for a point behind the eye.
  std::optional<glm::dvec2> image_point(const glm::dvec3& world) const;
  Ray ray_through(const glm::dvec2& point) const;
  const CameraPose& view() const { return view_; }

 private:
  CameraPose view_;
  bool is_perspective_;
  glm::dvec2 centre_{};
  /// This holds at the depth of the point looked at.
  double pixels_per_unit_ = 1;
};

}  // namespace isolens
