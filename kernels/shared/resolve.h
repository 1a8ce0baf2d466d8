// From the nearest primitive at a sample to what the caller asked for.
#pragma once

#include "kernels/shared/lighting.h"
#include "kernels/shared/point.h"
#include "kernels/shared/wide_triangle.h"

namespace isolens::kernels {

inline constexpr uint32_t no_primitive = 0xffffffffU;

struct Hit {
  float depth;
  uint32_t primitive;
};

/// The CPU projects each vertex once; the GPU finds it cheaper to project again than to store.
struct ProjectAgain {
  ISOLENS_SHARED ScreenTriangle operator()(const Screen& screen, const Face& face) const {
    const Float3* positions = screen.batch.mesh.positions;
    return {screen.project(positions[face.x]), screen.project(positions[face.y]),
            screen.project(positions[face.z])};
  }
};

struct SurfacePoint {
  Float3 bary;
  /// In square pixels.
  float squared_edge_distance;
  bool is_back_face;
};

ISOLENS_RARE SurfacePoint locate_on_wide(const Screen& screen, const Face face, Float2 position) {
  const WideTriangle wide(screen, face);
  return {wide.barycentrics(screen, position), wide.squared_edge_distance(position), wide.is_back_face()};
}

ISOLENS_SHARED SurfacePoint locate(const Screen& screen, const Face& face, const ScreenTriangle& triangle,
                                   Float2 position) {
  if (!triangle.can_snap(screen)) return locate_on_wide(screen, face, position);
  return {barycentrics(screen, triangle, position), squared_edge_distance(triangle, position),
          triangle.signed_area() > 0};
}

/// Writes PyTorch3D's arrays.
struct ArrayWriter {
  FragmentArrays arrays;

  template <class Triangles>
  ISOLENS_SHARED void operator()(const Screen& screen, Triangles triangles, const Sample& sample,
                                 Hit hit) const {
    const bool has_faces = screen.batch.primitive == Primitive::triangles;
    Float3 bary{-1, -1, -1};
    float distance = -1;
    if (hit.primitive != no_primitive) {
      const Float2 position = screen.position(sample);
      if (has_faces) {
        const Face face = screen.batch.mesh.faces[hit.primitive];
        const SurfacePoint point = locate(screen, face, triangles(screen, face), position);
        bary = point.bary;
        distance = -point.squared_edge_distance;
      } else {
        distance = Disc(screen, hit.primitive).squared_distance(position);
      }
      distance /= screen.pixels_per_ndc * screen.pixels_per_ndc;
    }
    const size_t offset = screen.offset(sample);
    arrays.index[offset] = static_cast<int32_t>(hit.primitive);
    arrays.zbuf[offset] = hit.primitive != no_primitive ? hit.depth + 0.0F : -1;
    arrays.dists[offset] = distance;
    if (has_faces) arrays.bary[offset] = bary;
  }
};

/// Keeps the nearer of a hit and what earlier batches left; the earlier wins a tie.
struct FragmentMerger {
  Fragment* fragments;
  uint32_t batch_index;

  template <class Triangles>
  ISOLENS_SHARED void operator()(const Screen& screen, Triangles triangles, const Sample& sample,
                                 Hit hit) const {
    Fragment& fragment = fragments[screen.offset(sample)];
    if (hit.primitive == no_primitive) {
      if (batch_index == 0) fragment = {float_from_bits(0x7f800000U), 0, 0};
      return;
    }
    if (batch_index != 0 && fragment.depth <= hit.depth) return;

    const Batch& batch = screen.batch;
    const Float3* normals = batch.mesh.normals;
    Float3 normal{};
    bool is_back = false;
    if (batch.primitive == Primitive::triangles) {
      const Face face = batch.mesh.faces[hit.primitive];
      const SurfacePoint point = locate(screen, face, triangles(screen, face), screen.position(sample));
      // Snapping can cover a sample just outside a sliver, where barycentrics would extrapolate wildly.
      const auto weighted = [&](uint32_t vertex, float weight) {
        return normals[vertex] * larger(weight, 0.0F);
      };
      normal = batch.normal_to_view * (weighted(face.x, point.bary.x) + weighted(face.y, point.bary.y) +
                                       weighted(face.z, point.bary.z));
      is_back = point.is_back_face;
    } else {
      normal = batch.normal_to_view * normals[hit.primitive];
      is_back = normal.z > 0;
    }
    fragment = {hit.depth + 0.0F, pack_normal(is_back ? normal * -1.0F : normal),
                2 * batch_index + (is_back ? 1 : 0)};
  }
};

}  // namespace isolens::kernels
