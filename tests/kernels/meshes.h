// Volumes to extract from, and questions to ask of the result.
#pragma once

#include <vector>

#include "kernels/backend.h"
#include "kernels/shared/cubes/extraction.h"

namespace isolens::testing {

using namespace kernels;

template <class Stored>
struct Grid {
  Int3 dims;
  ScalarType type;
  std::vector<Stored> values;

  Stored& operator[](Int3 voxel) { return values[BrickGrid::of(dims).offset(voxel)]; }
  Voxels voxels() const { return {values.data(), type, dims}; }
};

template <class Stored = float, class ValueAt>
Grid<Stored> make_grid(Int3 dims, ValueAt value_at, ScalarType type = ScalarType::f32) {
  Grid<Stored> grid{dims, type, {}};
  grid.values.reserve(static_cast<size_t>(dims.x) * dims.y * dims.z);
  for (int z = 0; z < dims.z; ++z) {
    for (int y = 0; y < dims.y; ++y) {
      for (int x = 0; x < dims.x; ++x) grid.values.push_back(static_cast<Stored>(value_at(Int3{x, y, z})));
    }
  }
  return grid;
}

/// The values are positive inside an ellipsoid that stays clear of the borders.
Grid<float> blob(Int3 dims);
/// The values are uniform in [0, 1).
Grid<float> noise(Int3 dims, uint32_t seed);
/// Sets the outermost voxels.
Grid<float> padded(Grid<float> grid, float value);

struct HostMesh {
  std::vector<Float3> positions;
  std::vector<Float3> normals;
  std::vector<Face> faces;
  std::vector<EdgeId> edges;

  uint64_t hash() const;
  /// The volume is in voxels.
  double volume() const;
  /// Every edge belongs to exactly two triangles, in opposite directions.
  bool is_closed() const;
  /// Positions are finite, and normals have unit length.
  bool is_sound() const;
  Float3 lowest() const;
  Float3 highest() const;
};

HostMesh extract(Backend& backend, const Voxels& voxels, SurfaceOptions options);
HostMesh extract(Backend& backend, const DeviceVolume& volume, SurfaceOptions options);

}  // namespace isolens::testing
