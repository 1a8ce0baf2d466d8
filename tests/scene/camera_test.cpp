#include "scene/views/camera.h"

#include <catch2/catch_approx.hpp>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/fields/settings.h"
#include "scene/scene.h"

namespace isolens {
namespace {

using Catch::Approx;

constexpr BoundingSphere bounds{{10, -20, 30}, 4};

bool is_near(const glm::dvec3& a, const glm::dvec3& b) { return glm::distance(a, b) < 1e-9; }

/// In short sides of the image from its centre, +y down, as a drag is; ignoring perspective.
glm::dvec2 on_screen(const Camera& camera, const glm::dvec3& point) {
  const CameraPose view = place_camera(camera, bounds);
  const glm::dvec3 offset = point - view.target;
  return glm::dvec2(glm::dot(offset, view.right), -glm::dot(offset, view.up)) / (2 * view.half_extent);
}

TEST_CASE("At zero angles the camera faces a patient, and the bounding sphere just fits", "[core]") {
  const CameraPose view = place_camera({.azimuth = 0, .elevation = 0, .field_of_view = 60}, bounds);
  CHECK(is_near(view.eye, {10, -28, 30}));
  CHECK(view.right == glm::dvec3(1, 0, 0));
  CHECK(view.up == glm::dvec3(0, 0, 1));
  CHECK(view.forward == glm::dvec3(0, 1, 0));
  CHECK(view.half_extent == Approx(8 / std::sqrt(3)));
  CHECK(is_near(place_camera({.azimuth = 90, .elevation = 0}, bounds).forward, {-1, 0, 0}));
  CHECK(is_near(place_camera({.elevation = 90}, bounds).forward, {0, 0, -1}));
}

TEST_CASE("The camera's axes are orthonormal and never mirrored", "[core]") {
  for (const double elevation : {-90, -33, 20, 90, 140}) {
    const CameraPose view =
        place_camera({.azimuth = -117, .elevation = elevation, .roll = 41, .zoom = 3}, bounds);
    CHECK(glm::length(view.right) == Approx(1));
    CHECK(glm::length(view.up) == Approx(1));
    CHECK(is_near(glm::cross(view.up, view.right), view.forward));
    CHECK(is_near(view.eye + view.forward * view.distance, view.target));
  }
}

TEST_CASE("A positive roll turns the picture anticlockwise", "[core]") {
  Camera camera{.azimuth = 0, .elevation = 0};
  roll(camera, 450);
  CHECK(camera.roll == 90);
  const glm::dvec2 once_right = on_screen(camera, bounds.centre + glm::dvec3(1, 0, 0));
  CHECK(once_right.x == 0);
  CHECK(once_right.y < 0);
}

TEST_CASE("The scene follows the cursor, in a rolled view too", "[core]") {
  for (const double turn : {0, 90, -140}) {
    const glm::dvec2 drag(0.003, -0.001);
    Camera camera{.elevation = 0, .roll = turn, .zoom = 2};
    const glm::dvec3 nearest = bounds.centre - place_camera(camera, bounds).forward;
    Camera orbited = camera;
    orbit(orbited, drag);
    CHECK(glm::dot(glm::normalize(on_screen(orbited, nearest)), glm::normalize(drag)) > 0.999);
    pan(camera, bounds, drag);
    CHECK(glm::distance(on_screen(camera, bounds.centre), drag) < 1e-12);
  }
}

TEST_CASE("Gestures stop at the poles and at the limits of zoom", "[core]") {
  Camera camera;
  orbit(camera, {100.3, 100});
  CHECK(camera.elevation == 90);
  CHECK(std::abs(camera.azimuth) <= 180);
  zoom(camera, 1e9);
  CHECK(camera.zoom == scene_field("zoom").max);
  zoom(camera, 1e-30);
  CHECK(camera.zoom == scene_field("zoom").min);
}

TEST_CASE("The bounding sphere passes through the volume's far corners", "[core]") {
  auto volume = std::make_shared<Volume>();
  volume->dims = {3, 4, 7};
  volume->index_to_world = {{-2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}, {10, 20, 30, 1}};
  const BoundingSphere sphere = bounding_sphere(make_scene(volume));
  CHECK(sphere.centre == glm::dvec3(8, 23, 36));
  CHECK(sphere.radius == 7);
}

}  // namespace
}  // namespace isolens
