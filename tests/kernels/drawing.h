// Geometry on the host, rasterized by a back end.
#pragma once

#include <vector>

#include "kernels/rendering.h"
#include "tests/kernels/meshes.h"
#include "tests/support/repeatable.h"

namespace isolens::testing {

struct HostFragments {
  std::vector<int32_t> index;
  std::vector<float> zbuf;
  std::vector<Float3> bary;
  std::vector<float> dists;

  uint64_t hash() const;
};

/// An array in a back end's memory. Outputs start as rubbish, so that a value that is never written shows.
template <class T>
struct OnDevice : Buffer<T> {
  size_t count;

  OnDevice(Backend& backend, const std::vector<T>& values)
      : Buffer<T>(backend.memory()), count(values.size()) {
    this->upload(values);
  }
  OnDevice(Backend& backend, size_t size) : Buffer<T>(backend.memory(), size), count(size) {
    const std::vector<uint8_t> rubbish(size * sizeof(T), 0x55);
    backend.memory()->copy(this->data(), rubbish.data(), rubbish.size());
  }
  std::vector<T> read() const { return this->download(count); }
};

/// A mesh in a back end's memory, to draw in any way.
class Drawing {
 public:
  Drawing(Backend& backend, const HostMesh& mesh, const std::vector<float>& point_radii = {});

  /// The batch needs no mesh.
  HostFragments rasterize(Batch batch, const Viewport& viewport);
  /// `gradients.index` holds the fragments' indices, and its other arrays their gradients.
  std::vector<Float3> position_gradients(Batch batch, const Viewport& viewport,
                                         const HostFragments& gradients,
                                         ProjectionGradient* of_projection = nullptr);
  /// Draws in orange over a transparent background, and translucently when there is more than one layer.
  std::vector<Rgba8> picture(Batch batch, const Viewport& viewport);
  /// How many faces cover each sample, found by drawing them one by one.
  std::vector<int> coverage_counts(Batch batch, const Viewport& viewport);

  void bind(Batch& batch) const;

 private:
  Backend& backend_;
  MeshSize size_;
  Buffer<Float3> positions_, normals_;
  Buffer<Face> faces_;
  Buffer<float> radii_;
  Buffer<int32_t> index_;
  Buffer<float> zbuf_, dists_;
  Buffer<Float3> bary_;
};

/// Each three positions are a face.
HostMesh triangle_soup(std::vector<Float3> positions);
/// The faces are centred at depths from 1 to 3, and are mostly far smaller than `largest_face`.
HostMesh random_faces(Random& random, int count, float spread, float largest_face);
/// A closed mesh of radius about one at the origin, from a volume `side` voxels wide.
HostMesh unit_sphere(int side);
/// Looks along +z from (0, 0, -distance), with NDC = focal * (x, y) / depth.
Projection perspective(float distance, float focal, float near_plane);

}  // namespace isolens::testing
