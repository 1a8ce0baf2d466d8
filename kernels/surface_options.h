// What to extract from a volume. docs/reference/rendering.md defines each choice.
#pragma once

#include <climits>
#include <cstdint>
#include <optional>

#include "kernels/shared/scalar_type.h"
#include "kernels/shared/stretch.h"
#include "kernels/shared/vector.h"

namespace isolens::kernels {

/// A grid of voxels, x fastest. A voxel's value is stored * slope + intercept.
struct Voxels {
  const void* data = nullptr;
  ScalarType type = ScalarType::f32;
  Int3 dims{};
  double slope = 1;
  double intercept = 0;
};

/// Which values the surface encloses.
enum class Inside : uint8_t { above, below, label };

/// The first and last voxel that is kept on each axis.
struct CropBox {
  Int3 first{0, 0, 0};
  Int3 last{INT_MAX, INT_MAX, INT_MAX};

  bool operator==(const CropBox&) const = default;
};

struct SurfaceOptions {
  double level = 0;
  Inside inside = Inside::above;
  CropBox crop;
  /// The plane is in voxel coordinates, and voxels where it is negative are cut away.
  std::optional<LinearForm> clip;
  /// Closes the surface at the volume's borders and at the cuts.
  bool cap = false;
  /// Leaves out the cells that touch NaN, which otherwise counts as below the level.
  bool drop_nan = false;
  /// This is the linear part of index-to-world. It orients normals and winding; positions stay in voxel
  /// coordinates.
  Matrix3<double> axes;
  bool edge_ids = false;
  /// For a slab of a larger volume, this is the z at which it starts. Positions and `clip` are then in that
  /// volume's coordinates, while `crop` and edge ids stay in the slab's.
  int first_slice = 0;
  /// NaN counts as above the level where that keeps it outside the surface.
  bool nan_is_outside = false;
  /// On a stretched grid, `clip` is in even coordinates. The StretchVertices job takes the mesh to them.
  Stretch stretch;

  bool operator==(const SurfaceOptions&) const = default;
};

}  // namespace isolens::kernels
