#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "base/enum_table.h"
#include "base/image.h"
#include "kernels/surface_options.h"
#include "scene/colours/colouring.h"
#include "scene/items/item.h"

namespace isolens {

using kernels::Inside;

template <>
inline constexpr auto enum_table<Inside> =
    std::to_array<EnumEntry<Inside>>({{Inside::above, "above", "Above"},
                                      {Inside::below, "below", "Below"},
                                      {Inside::label, "label", "Label"}});

enum class Keep : uint8_t { all, largest, nearest };

template <>
inline constexpr auto enum_table<Keep> =
    std::to_array<EnumEntry<Keep>>({{Keep::all, "all", "All"},
                                    {Keep::largest, "largest", "Largest"},
                                    {Keep::nearest, "nearest", "Clicked"}});

/// A wire mesh has the lines along which a surface crosses the planes of its grid.
enum class SurfaceStyle : uint8_t { automatic, solid, wire };

template <>
inline constexpr auto enum_table<SurfaceStyle> =
    std::to_array<EnumEntry<SurfaceStyle>>({{SurfaceStyle::automatic, "auto", "Automatic"},
                                            {SurfaceStyle::solid, "solid", "Solid"},
                                            {SurfaceStyle::wire, "wire", "Wire mesh"}});

/// Which connected pieces of a surface are kept.
struct PieceFilter {
  /// The longest side of a piece's bounding box, in world units.
  double min_size = 0;
  Keep keep = Keep::all;
  /// The point for Keep::nearest, in world coordinates.
  glm::dvec3 point{0};

  /// The pieces nearest to these points are kept too, and with any of them, no others are.
  std::vector<glm::dvec3> kept_points;
  /// The pieces at these points go, with their cavities.
  std::vector<glm::dvec3> removed_points;
  bool fills_cavities = false;

  bool keeps_only_chosen() const { return keep != Keep::all || !kept_points.empty(); }
  /// That needs the mesh's edge ids.
  bool looks_at_nesting() const { return fills_cavities || !removed_points.empty(); }
  bool hides_pieces() const { return min_size > 0 || keeps_only_chosen() || looks_at_nesting(); }
  bool operator==(const PieceFilter&) const = default;
};

/// The isosurface of one frame of a source at a level, or the boundary of one of its labels.
struct Surface : Item {
  SourceId source{};
  int frame = 0;
  /// In the data's own units. It is the label when `inside` is Inside::label.
  double level = 0;
  Inside inside = Inside::above;
  Colour colour;
  double opacity = 1;
  /// In the voxels of this surface's source.
  kernels::CropBox crop;
  bool visible = true;
  /// The sigma of a Gaussian over the volume, in voxels of its finest axis.
  double smoothing = 0;
  PieceFilter pieces;
  /// It takes the scene's colouring, when there is one, in place of `colour`.
  bool mapped = true;
  /// Unless it is by nothing, this takes the place of the scene's.
  Colouring colouring;
  SurfaceStyle style = SurfaceStyle::automatic;

  static constexpr ItemKind kind{.list = "surfaces"};
  static std::vector<SceneField> fields();
  static void add_draws(const Scene& scene, size_t index, DrawList& list);
  bool operator==(const Surface&) const = default;
};

/// By itself, a crystal's map is a wire mesh around chosen residues, and all else is solid.
bool is_wire(const Scene& scene, const Surface& surface);

/// A cell needs two voxels along each axis.
inline bool leaves_a_cell(const kernels::CropBox& crop, const glm::ivec3& dims) {
  return crop.first.x < dims.x - 1 && crop.first.y < dims.y - 1 && crop.first.z < dims.z - 1;
}

}  // namespace isolens
