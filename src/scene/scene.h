// Everything that decides a picture. The window and the command line both edit one Scene.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec4.hpp>
#include <memory>
#include <optional>
#include <vector>

#include "base/image.h"
#include "scene/views/camera.h"
#include "volume/volume.h"

namespace isolens {

enum class Keep : uint8_t { all, largest, nearest };

/// Which connected pieces of a surface are kept.
struct PieceFilter {
  /// The longest side of a piece's bounding box, in world units.
  double min_size = 0;
  Keep keep = Keep::all;
  /// In world coordinates, for Keep::nearest.
  glm::dvec3 point{0};

  bool operator==(const PieceFilter&) const = default;
};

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
  bool visible = true;
  /// The sigma of a Gaussian over the volume, in voxels of its finest axis.
  double smoothing = 0;
  PieceFilter pieces;
  /// It takes the scene's colouring, when there is one, in place of `colour`.
  bool mapped = true;

  bool operator==(const Surface&) const = default;
};

using kernels::Compositor;
using kernels::Inspection;

enum class DrawMode : uint8_t { surface, points, both };

/// The strength of each effect, from 0 to 1.
struct Look {
  double occlusion = 0;
  double silhouettes = 0;
  double depth_cue = 0;

  bool operator==(const Look&) const = default;
};

enum class ColourBy : uint8_t { none, volume, height, radius };
enum class ColourMap : uint8_t { ocean, ember, balance, spectrum, grey };

struct Colouring {
  ColourBy by = ColourBy::none;
  /// An index into Scene::volumes, and a frame of it, for ColourBy::volume.
  int volume = 0;
  int frame = 0;
  ColourMap map = ColourMap::ocean;
  /// The values at the two ends of the map.
  glm::dvec2 range{0, 1};
  bool bar = true;

  bool operator==(const Colouring&) const = default;
};

/// A set of a volume's voxel axes: bit 0 is x.
enum class Axes : uint8_t { none, x, y, xy, z, xz, yz, xyz };
inline bool has_axis(Axes axes, int axis) { return (static_cast<int>(axes) >> axis & 1) != 0; }

/// Three planes of voxels, each across one axis. They show the frame of the volume's first surface.
struct Slices {
  /// An index into Scene::volumes.
  int volume = 0;
  /// The voxel that they share.
  glm::ivec3 cursor{0};
  /// The values that are drawn black and white.
  glm::dvec2 window{0, 1};
  /// The three flat views take the right side of the picture.
  bool views = false;
  /// The views that show the greatest value along their axis.
  Axes projected = Axes::none;
  /// The planes that are drawn among the surfaces.
  Axes in_3d = Axes::none;
  /// At 1 the views show the whole volume.
  double zoom = 1;
  /// The point in the middle of each view, in voxels from the middle of the volume.
  glm::dvec3 pan{0};

  bool operator==(const Slices&) const = default;
};

/// Two points in world coordinates.
struct Ruler {
  glm::dvec3 from{0}, to{0};

  bool operator==(const Ruler&) const = default;
};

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
  /// Periodic grids repeat their first voxels at the far faces of the cell.
  bool wrap = false;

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

  Look look;
  Colouring colouring;
  /// With their bonds, of the first volume that has any.
  bool atoms = false;
  Slices slices;

  /// Drawn over the picture.
  bool gizmo = false;
  bool scale_bar = false;
  std::optional<Ruler> ruler;

  bool operator==(const Scene&) const = default;
};

/// Shows `volume` alone, with its suggested surfaces. The other settings are the defaults.
Scene make_scene(std::shared_ptr<const Volume> volume);

/// Through the middle of one of the scene's volumes, and not yet shown.
Slices first_slices(const Scene& scene, int volume);
/// The frame that the slices show.
int sliced_frame(const Scene& scene);

/// Whether the nearest surface alone decides a sample's colour.
bool is_opaque(const Scene& scene);
/// How many of the nearest fragments each sample shows.
int layer_count(const Scene& scene);

/// Around the centres of all voxels of all volumes.
BoundingSphere bounding_sphere(const Scene& scene);

}  // namespace isolens
