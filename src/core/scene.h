// Everything that decides a picture. The window and the command line both edit one Scene.
#pragma once

#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "core/camera.h"
#include "core/image.h"
#include "core/volume.h"

namespace isolens {

struct Surface {
  /// An index into Scene::volumes.
  int volume = 0;
  int frame = 0;
  /// In the data's own units; the label when `inside` is Inside::label.
  double level = 0;
  Inside inside = Inside::above;
  Colour colour;
  double opacity = 1;
  /// In the voxels of this surface's volume.
  kernels::CropBox crop;

  bool operator==(const Surface&) const = default;
};

using kernels::Compositor;
using kernels::Inspection;

enum class DrawMode : uint8_t { surface, points, both };

/// A scene file that lacks a member's key means the member's default, so no default may ever change, and a
/// new member's must leave the picture as it was. What a newly opened volume gets instead belongs in
/// `make_scene`.
struct Scene {
  std::vector<std::shared_ptr<const Volume>> volumes;
  std::vector<Surface> surfaces;

  /// (a, b, c, d) keeps the part of the world where ax + by + cz + d >= 0.
  std::optional<glm::dvec4> clip_plane;
  bool cap = false;
  bool drop_nan = false;

  Camera camera;
  int width = 1920;
  int height = 1080;
  int samples = 4;
  DrawMode mode = DrawMode::surface;
  /// In pixels.
  double point_radius = 1.5;
  Colour background{0x17, 0x1a, 0x21, 0xff};
  /// K; `layer_count` chooses when it is not given.
  std::optional<int> layers;
  Compositor compositor = Compositor::alpha;
  /// How many pixels beyond a silhouette the surface fades out over.
  double softness = 0;
  Inspection inspection = Inspection::none;
  /// Counted from 0.
  int inspected_layer = 0;

  /// Drawn over the picture.
  bool gizmo = false;
  bool scale_bar = false;

  bool operator==(const Scene&) const = default;
};

/// Shows `volume` alone, with its suggested surfaces. The other settings are the defaults.
Scene make_scene(std::shared_ptr<const Volume> volume);

/// The colour that a scene's surface has until one is chosen.
Colour default_surface_colour(size_t surface);

/// Whether the nearest surface alone decides a sample's colour.
bool is_opaque(const Scene& scene);
/// How many of the nearest fragments each sample shows.
int layer_count(const Scene& scene);

/// Around the centres of all voxels of all volumes.
BoundingSphere bounding_sphere(const Scene& scene);

}  // namespace isolens
