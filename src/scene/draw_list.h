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
  /// Null for a mesh that needs none. A mesh that is made of its voxels has their revision among its
  /// parameters.
  std::shared_ptr<const Volume> volume;
  std::vector<double> parameters;

  bool operator==(const MeshRecipe&) const = default;
};

/// The one mesh that holds the shown labels of a layer of one of the scene's label maps.
struct LabelMesh {
  size_t map = 0;
  int layer = 0;

  bool operator==(const LabelMesh&) const = default;
};

using Geometry = std::variant<SurfaceMesh, MeshRecipe, LabelMesh>;

struct LabelPalette;

/// Where a draw's fragments get their colour.
enum class Fill : uint8_t {
  colour,
  /// The draw's colouring.
  colour_map,
  /// An opaque colour that stands out from `colour`, for vertices that lie on their own surface.
  contrast,
  /// The greys of a plane of voxels, with no lighting.
  slice,
};

struct SliceTexture {
  /// This axis stands for the whole frame.
  static constexpr int whole = -1;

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
  /// Fill::colour_map reads this.
  Colouring colouring;
  /// The share of its colour that is lit. With less than 1 it is a line, which casts no occlusion.
  double lit = 1;
  /// The share of its points that is drawn.
  double point_share = 1;
  /// Fill::slice reads this. With any other fill, it is shown on the mesh's caps if it has a volume.
  SliceTexture slice;
  /// The colours of a LabelMesh depend on its voxels, so the renderer fills them in.
  std::shared_ptr<const LabelPalette> palette;
};

/// The lines along which a surface crosses the flat slices.
struct Contour {
  size_t surface = 0;
  glm::dmat4 index_to_world{1};
  Colour colour;

  bool operator==(const Contour&) const = default;
};

/// A line through points of the world, drawn over the picture with its value.
struct DimensionLine {
  /// With two points the value is a length, and with three an angle in degrees.
  std::vector<glm::dvec3> points;
  double value = 0;
  bool is_on_slices = false;
};

/// One sign of a heat map.
struct HeatDraw {
  std::shared_ptr<const Volume> volume;
  uint64_t revision = 0;
  int frame = 0;
  /// The threshold, and the value at the end of the colours, which may be the lower.
  glm::dvec2 range{0, 1};
  ColourMap map = ColourMap::hot;
  double opacity = 1;
  bool has_bar = true;

  bool operator==(const HeatDraw&) const = default;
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
  /// These two lie over the slices, the heat maps uppermost.
  std::vector<LabelMesh> labels_on_slices;
  std::vector<HeatDraw> heat;
  std::vector<DimensionLine> dimension_lines;
};

/// Adds a mesh's triangles, its vertices or both, as the scene's mode says.
void add_in_mode(const Scene& scene, Draw draw, DrawList& list);

/// What the scene's first view shows, in time linear in the number of items.
DrawList build_draw_list(const Scene& scene);

}  // namespace isolens
