// What a view of a scene draws. The items write it once for each picture, and every stage of the renderer
// reads it, so no stage knows the kinds of item.
#pragma once

#include <glm/mat4x4.hpp>
#include <memory>
#include <variant>
#include <vector>

#include "mesh/mesh.h"
#include "scene/scene.h"

namespace isolens {

/// The mesh that the renderer extracts for one of the scene's surfaces.
struct SurfaceMesh {
  size_t surface = 0;

  bool operator==(const SurfaceMesh&) const = default;
};

/// A mesh that is built on the host. The renderer keeps it for as long as an equal recipe is drawn.
struct MeshRecipe {
  Mesh (*build)(const MeshRecipe& recipe) = nullptr;
  /// Null for a mesh that needs none. Only its description may be used, not its voxels.
  std::shared_ptr<const Volume> volume;
  std::vector<double> parameters;

  bool operator==(const MeshRecipe&) const = default;
};

using Geometry = std::variant<SurfaceMesh, MeshRecipe>;

/// Where a draw's fragments get their colour.
enum class Fill : uint8_t {
  colour,
  /// The scene's colouring.
  colour_map,
  /// An opaque colour that stands out from `colour`, for vertices that lie on their own surface.
  contrast,
  /// The greys of a plane of voxels, with no lighting.
  slice,
};

struct SliceTexture {
  std::shared_ptr<const Volume> volume;
  int frame = 0;
  int axis = 0;
  int index = 0;
  /// The values that are drawn black and white.
  glm::dvec2 window{0, 1};
};

struct Draw {
  Geometry geometry;
  /// Takes the mesh's positions to the world.
  glm::dmat4 index_to_world{1};
  kernels::Primitive primitive = kernels::Primitive::triangles;
  Fill fill = Fill::colour;
  Colour colour;
  double opacity = 1;
  /// Only Fill::slice reads this.
  SliceTexture slice;
};

/// The lines along which a surface crosses the flat slices.
struct Contour {
  size_t surface = 0;
  glm::dmat4 index_to_world{1};
  Colour colour;

  bool operator==(const Contour&) const = default;
};

/// A line between two points of the world, drawn over the picture with its length.
struct DimensionLine {
  glm::dvec3 from{0}, to{0};
};

struct VolumeDraw {
  std::shared_ptr<const Volume> volume;
  uint64_t revision = 0;
  VolumeRendering rendering;

  bool operator==(const VolumeDraw&) const = default;
};

struct DrawList {
  /// Where fragments are equally near, the earlier draw wins.
  std::vector<Draw> draws;
  std::vector<VolumeDraw> volumes;
  std::vector<Contour> contours;
  std::vector<DimensionLine> dimension_lines;
};

/// What the scene's first view shows, in time linear in the number of items.
DrawList build_draw_list(const Scene& scene);

}  // namespace isolens
