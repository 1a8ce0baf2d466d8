#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace isolens {

struct BoundingSphere {
  glm::dvec3 centre{0};
  double radius = 1;
};

/// A turntable about world z. With no zoom or pan, the scene's bounding sphere just fits the image.
struct Camera {
  /// The angles are in degrees. At zero azimuth and elevation the camera is on the -y side: in front of a
  /// patient.
  double azimuth = 30;
  double elevation = 20;
  /// The picture turns anticlockwise by this angle.
  double roll = 0;
  double zoom = 1;
  /// The angle across the image's short side.
  double field_of_view = 30;
  bool orthographic = false;
  /// The offset from the centre of the scene to the point looked at, in world units.
  glm::dvec3 pan{0};

  bool operator==(const Camera&) const = default;
};

/// A camera placed in the world.
struct CameraPose {
  glm::dvec3 target, eye;
  /// These are unit vectors, named as they are seen in the image.
  glm::dvec3 right, up, forward;
  double distance;
  /// Half of the image's short side, in world units at the target.
  double half_extent;
};

CameraPose place_camera(const Camera& camera, const BoundingSphere& bounds);

// Mouse gestures. A drag is in short sides of the image, with +x right and +y down.
void orbit(Camera& camera, glm::dvec2 drag);
void pan(Camera& camera, const BoundingSphere& bounds, glm::dvec2 drag);
void zoom(Camera& camera, double factor);
void roll(Camera& camera, double degrees);

}  // namespace isolens
