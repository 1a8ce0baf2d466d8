// Geometry on the host, rasterized by a back end.
#pragma once

#include <vector>

#include "kernels/backend.h"
#include "tests/kernels/meshes.h"

namespace isolens::testing {

struct HostFragments {
  std::vector<int32_t> index;
  std::vector<float> zbuf;
  std::vector<Float3> bary;
  std::vector<float> dists;

  uint64_t hash() const;
};

/// A mesh in a back end's memory, to draw in any way.
class Drawing {
 public:
  Drawing(Backend& backend, const HostMesh& mesh, const std::vector<float>& point_radii = {});

  /// The batch needs no mesh.
  HostFragments rasterize(Batch batch, const Viewport& viewport);
  /// Lit in orange over a transparent background.
  std::vector<Rgba8> picture(Batch batch, const Viewport& viewport);
  /// How many faces cover each sample, found by drawing them one by one.
  std::vector<int> coverage_counts(const Batch& batch, const Viewport& viewport);

 private:
  void bind(Batch& batch) const;

  Backend& backend_;
  MeshSize size_;
  uint32_t first_face_ = 0;
  Buffer<Float3> positions_, normals_;
  Buffer<Face> faces_;
  Buffer<float> radii_;
  Buffer<MeshSize> device_size_;
  Buffer<int32_t> index_;
  Buffer<float> zbuf_, dists_;
  Buffer<Float3> bary_;
};

/// Each three positions are a face.
HostMesh triangle_soup(std::vector<Float3> positions);
/// A closed mesh of radius about one at the origin, from a volume `side` voxels wide.
HostMesh unit_sphere(int side);
/// Looks along +z from (0, 0, -distance), with NDC = focal * (x, y) / depth.
Projection perspective(float distance, float focal, float near_plane);

}  // namespace isolens::testing
