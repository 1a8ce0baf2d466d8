// From the nearest primitive at a sample to what the caller asked for.
#pragma once

#include "kernels/shared/inspect.h"
#include "kernels/shared/point.h"
#include "kernels/shared/wide_triangle.h"

namespace isolens::kernels {

inline constexpr uint32_t no_primitive = 0xffffffffU;

struct Hit {
  float depth;
  /// no_primitive in unused layers.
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
  /// In square pixels, and negative inside.
  float edge_distance;
  bool is_back_face;
};

ISOLENS_RARE SurfacePoint locate_on_wide(const Screen& screen, const Face face, const Sample sample) {
  const WideTriangle wide(screen, face);
  const Float2 position = screen.position(sample);
  const float distance = wide.squared_edge_distance(position);
  return {wide.barycentrics(screen, position), wide.covers(screen, sample) ? -distance : distance,
          wide.is_back_face()};
}

/// The face is one that was found at the sample.
ISOLENS_SHARED SurfacePoint locate(const Screen& screen, const Face& face, const ScreenTriangle& triangle,
                                   const Sample& sample) {
  if (!triangle.can_snap(screen)) return locate_on_wide(screen, face, sample);
  const Float2 position = screen.position(sample);
  const float distance = Outline(triangle).squared_distance(position);
  const bool is_inside =
      screen.squared_blur == 0 || BlurredTriangle(screen, triangle).coverage(screen, sample).covers(0, 0);
  return {barycentrics(screen, triangle, position), is_inside ? -distance : distance,
          triangle.signed_area() > 0};
}

/// Writes PyTorch3D's arrays.
struct ArrayWriter {
  FragmentArrays arrays;

  template <class Triangles>
  ISOLENS_SHARED void write(const Screen& screen, Triangles triangles, const Sample& sample, int layer,
                            Hit hit) const {
    const bool has_faces = screen.batch.primitive == Primitive::triangles;
    Float3 bary{-1, -1, -1};
    float distance = -1;
    if (hit.primitive != no_primitive) {
      if (has_faces) {
        const Face face = screen.batch.mesh.faces[hit.primitive];
        const SurfacePoint point = locate(screen, face, triangles(screen, face), sample);
        bary = point.bary;
        distance = point.edge_distance;
      } else {
        distance = Disc(screen, hit.primitive).squared_distance(screen.position(sample));
      }
      distance /= screen.pixels_per_ndc * screen.pixels_per_ndc;
    }
    const size_t offset = screen.offset(sample) * screen.viewport.layers + layer;
    arrays.index[offset] = static_cast<int32_t>(hit.primitive);
    arrays.zbuf[offset] = hit.primitive != no_primitive ? hit.depth + 0.0F : -1;
    arrays.dists[offset] = distance;
    if (has_faces) arrays.bary[offset] = bary;
  }

  /// `hit_in(layer)` gives the sample's hits, nearest first.
  template <class Triangles, class Hits>
  ISOLENS_SHARED void operator()(const Screen& screen, Triangles triangles, const Sample& sample, int layers,
                                 Hits hit_in) const {
    for (int layer = 0; layer < layers; ++layer) write(screen, triangles, sample, layer, hit_in(layer));
  }
};

ISOLENS_RARE uint32_t false_colour(const Screen& screen, const Sample sample, uint32_t primitive) {
  const Batch& batch = screen.batch;
  if (batch.primitive == Primitive::points) {
    return drawn_colour(batch.inspection, primitive + batch.id_offset, {1, 1, 1},
                        Disc(screen, primitive).squared_distance(screen.position(sample)));
  }
  const Face face = batch.mesh.faces[primitive];
  const SurfacePoint point = locate(screen, face, ProjectAgain()(screen, face), sample);
  return drawn_colour(batch.inspection, primitive + batch.id_offset, point.bary, point.edge_distance);
}

/// Merges a sample's hits with what earlier batches left; the earlier wins a tie.
struct FragmentMerger {
  Fragment* fragments;
  uint32_t batch_index;

  template <class Triangles, class Hits>
  ISOLENS_SHARED void operator()(const Screen& screen, Triangles triangles, const Sample& sample, int layers,
                                 Hits hit_in) const {
    if (batch_index != 0 && hit_in(0).primitive == no_primitive) return;
    Fragment* const front = fragments + screen.offset(sample);
    const auto fragment_in = [&](int layer) -> Fragment& {
      return front[layer * screen.viewport.sample_count()];
    };

    // First how many of each survive; then from the back, so that none is overwritten before it has moved.
    int old_count = 0;
    int new_count = 0;
    while (old_count + new_count < layers) {
      const Hit hit = hit_in(new_count);
      const bool has_old = batch_index != 0 && is_finite(fragment_in(old_count).depth);
      if (!has_old && hit.primitive == no_primitive) break;
      const bool is_old_next =
          has_old && (hit.primitive == no_primitive || fragment_in(old_count).depth <= hit.depth);
      old_count += is_old_next ? 1 : 0;
      new_count += is_old_next ? 0 : 1;
    }
    if (old_count + new_count < layers)
      fragment_in(old_count + new_count) = {float_from_bits(0x7f800000U), 0, 0, 0};
    for (; new_count > 0; --new_count) {
      const Hit hit = hit_in(new_count - 1);
      for (; old_count > 0 && fragment_in(old_count - 1).depth > hit.depth; --old_count) {
        fragment_in(old_count + new_count - 1) = fragment_in(old_count - 1);
      }
      fragment_in(old_count + new_count - 1) = describe(screen, triangles, sample, hit);
    }
  }

  template <class Triangles>
  ISOLENS_SHARED Fragment describe(const Screen& screen, Triangles triangles, const Sample& sample,
                                   Hit hit) const {
    const Batch& batch = screen.batch;
    if (is_coloured_when_drawn(batch.inspection))
      return {hit.depth + 0.0F, false_colour(screen, sample, hit.primitive), 0, 0};
    const Float3* normals = batch.mesh.normals;
    Float3 normal{};
    bool is_back = false;
    float alpha = 1;
    if (batch.primitive == Primitive::triangles) {
      const Face face = batch.mesh.faces[hit.primitive];
      const SurfacePoint point = locate(screen, face, triangles(screen, face), sample);
      normal = batch.normal_to_view * interpolated_normal(normals, face, point.bary);
      is_back = point.is_back_face;
    } else {
      normal = batch.normal_to_view * normals[hit.primitive];
      is_back = normal.z > 0;
      if (batch.points_fade) alpha = Disc(screen, hit.primitive).alpha(screen.position(sample));
    }
    return {hit.depth + 0.0F, pack_normal(is_back ? normal * -1.0F : normal),
            static_cast<uint16_t>(2 * batch_index + (is_back ? 1 : 0)),
            static_cast<uint16_t>(round_to_int(alpha * 65535))};
  }
};

}  // namespace isolens::kernels
