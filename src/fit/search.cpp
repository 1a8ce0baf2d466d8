#include "fit/search.h"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>

#include "base/chunks.h"
#include "fit/ring_matcher.h"
#include "scene/surface_points.h"

namespace isolens::fit {
namespace {

/// This many directions lie about 11 degrees apart.
constexpr size_t directions = 320;
constexpr int view_side = 64;
constexpr size_t view_pixels = size_t{view_side} * view_side;
/// Views closer than this are likely to descend to the same place.
constexpr double same_view_degrees = 22;
constexpr int same_view_levels = 2;

struct Found {
  Estimate estimate;
  int level_index;
  double mismatch;
};

BoundingSphere bounds_of(const LiveSurface& surface) {
  std::vector<glm::dvec3> points;
  for (const kernels::Float3& vertex : surface.mesh().positions.download(surface.mesh().size.vertices)) {
    points.emplace_back(surface.source().index_to_world * glm::dvec4(vertex.x, vertex.y, vertex.z, 1));
  }
  return sphere_around(points);
}

/// The camera stands where `usual` does at a zoom of 1, so it has the same perspective, but is narrowed to
/// the subject.
Camera framing(const Camera& usual, const BoundingSphere& scene, const BoundingSphere& subject) {
  const double half_sine = std::sin(glm::radians(usual.field_of_view / 2));
  const double share = std::clamp(subject.radius / scene.radius, 0.01, 1.0);
  return {.zoom = 1 / share,
          .field_of_view = 2 * glm::degrees(std::asin(half_sine * share)),
          .orthographic = usual.orthographic,
          .pan = subject.centre - scene.centre};
}

/// A Fibonacci spiral covers the sphere evenly.
Camera facing(Camera camera, size_t direction) {
  const auto index = static_cast<double>(direction);
  camera.azimuth = std::remainder(index * 360 / (std::numbers::phi + 1), 360);
  camera.elevation = glm::degrees(std::asin(1 - (2 * index + 1) / directions));
  return camera;
}

/// The camera like `usual` that puts what `seen` saw on the target's footprint.
Camera onto_target(const Camera& usual, const Camera& seen, const RingMatcher::Match& match,
                   const Footprint& target, const BoundingSphere& bounds) {
  const CameraPose narrow = place_camera(seen, bounds);
  Camera camera = seen;
  camera.field_of_view = usual.field_of_view;
  camera.roll = match.roll_degrees;
  camera.zoom = 1;
  zoom(camera,
       place_camera(camera, bounds).half_extent * target.spread / (narrow.half_extent * match.view.spread));
  const CameraPose view = place_camera(camera, bounds);
  camera.pan += (narrow.right * match.view.centre.x + narrow.up * match.view.centre.y) * narrow.half_extent -
                (view.right * target.centre.x + view.up * target.centre.y) * view.half_extent;
  return camera;
}

std::vector<Estimate> best_distinct(std::vector<Found> found, size_t count) {
  std::ranges::stable_sort(found, {}, &Found::mismatch);
  std::vector<Found> kept;
  std::vector<Estimate> estimates;
  for (const Found& next : found) {
    if (kept.size() == count || !std::isfinite(next.mismatch)) break;
    const auto is_alike = [&](const Found& earlier) {
      return std::abs(earlier.level_index - next.level_index) <= same_view_levels &&
             degrees_between(earlier.estimate.camera, next.estimate.camera) < same_view_degrees;
    };
    if (std::ranges::any_of(kept, is_alike)) continue;
    kept.push_back(next);
    estimates.push_back(next.estimate);
  }
  return estimates;
}

}  // namespace

std::vector<Estimate> search_views(kernels::Backend& backend, Pyramid& pyramid, const Target& target,
                                   std::span<const double> levels, size_t count, Progress& progress,
                                   double share) {
  const Scene& scene = pyramid.scene(0);
  const RingMatcher matcher(target);
  const BoundingSphere bounds = bounding_sphere(scene);
  const auto viewport = kernels::Viewport::whole(view_side, view_side);
  const kernels::Buffer<kernels::Fragment> fragments(backend.memory(), directions * view_pixels);

  Scene shown = scene;
  shown.width = shown.height = view_side;

  std::vector<Found> found;
  for (size_t level = 0; level < levels.size(); ++level) {
    progress.report(share * static_cast<double>(level) / static_cast<double>(levels.size()));
    const LiveSurface& surface = pyramid.surface(pyramid.resolution_for(levels[level]));
    if (surface.mesh().size.faces == 0) continue;
    const Camera narrow = framing(scene.camera(), bounds, bounds_of(surface));
    backend.run([&] {
      for (size_t direction = 0; direction < directions; ++direction) {
        progress.check();
        shown.camera() = facing(narrow, direction);
        backend.draw(surface.batch(shown), 0, viewport, fragments.data() + direction * view_pixels);
      }
    });
    const std::vector<kernels::Fragment> views = fragments.download(directions * view_pixels);
    const std::vector<Found> matches = map_chunks(directions, 1, [&](size_t direction, size_t) {
      const auto match =
          matcher.match(std::span(views).subspan(direction * view_pixels, view_pixels), view_side);
      Found view{{scene.camera(), levels[level], scene.surfaces().front().colour, scene.look},
                 static_cast<int>(level),
                 match.mismatch};
      if (std::isfinite(match.mismatch))
        view.estimate.camera =
            onto_target(scene.camera(), facing(narrow, direction), match, matcher.target(), bounds);
      return view;
    });
    found.insert(found.end(), matches.begin(), matches.end());
  }
  return best_distinct(std::move(found), count);
}

}  // namespace isolens::fit
