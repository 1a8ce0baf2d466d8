// Where the slice views of a scene's first view lie in the picture, and which way round.
#pragma once

#include <array>
#include <glm/mat3x3.hpp>
#include <string_view>
#include <vector>

#include "scene/scene.h"
#include "scene/views/slice_panes.h"
#include "volume/positions.h"

namespace isolens {

/// Both are within the sliced volume, whatever the scene says.
glm::ivec3 slice_cursor(const Scene& scene);
glm::dvec3 slice_pan(const Scene& scene);

/// A voxel axis, by the world axis that it most nearly follows.
struct NamedAxis {
  int axis = 0;
  /// Its index falls as the world coordinate rises.
  bool is_reversed = false;
  /// The name of the planes across it: "Axial" and so on for medical data, and otherwise the world axis.
  std::string_view plane;
  /// Where the world coordinate is low and high. Only medical data has a letter for the low end.
  std::string_view low_end, high_end;
  Colour colour;
};

/// The voxel axes that follow world x, y and z.
std::array<NamedAxis, 3> named_axes(const Volume& volume);

struct SliceView {
  NamedAxis across, horizontal, vertical;
  /// The world coordinate of `vertical` rises down the image.
  bool looks_from_below = false;
  kernels::PixelRect rect;
  /// The height of its capitals, and the room that is left for them at each edge.
  double text_height = 0;
  double margin = 0;
  /// It is the slice's number along `across`, unless it is oblique.
  int index = 0;
  /// It is parallel to the clip plane. Its axes then only say whose place it has taken.
  bool is_oblique = false;
  bool is_projection = false;
  /// Takes (x, y, height, 1) to even coordinates, where (x, y) is an image point. A height of one is a slice.
  glm::dmat4 to_even{1};
  /// These convert between even coordinates (u, v, 1) along `axes_across` and the image point (x, y, 1),
  /// unless it is oblique.
  glm::dmat3 to_image{1}, to_plane{1};
  /// It is the sliced volume, and lives as long as the scene.
  const Volume* volume = nullptr;

  glm::dvec2 image_point(const glm::dvec3& voxel) const;
  /// The voxel under a point. It may lie beyond the volume.
  glm::dvec3 voxel_at(const glm::dvec2& point) const;
  /// Returns the image point and the height of a point of the world.
  glm::dvec3 project(const glm::dvec3& world) const;
  /// The nearest image point that is at least `inset` within the view.
  glm::dvec2 nearest_point(const glm::dvec2& point, double inset) const;
};

/// Three views lie across world z, y and x, in that order. One that has no room is left out.
std::vector<SliceView> slice_views(const Scene& scene);
}  // namespace isolens
