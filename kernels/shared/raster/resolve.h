// Turns the nearest primitive at a sample into what the caller asked for.
#pragma once

#include "kernels/shared/raster/point.h"
#include "kernels/shared/raster/wide_triangle.h"
#include "kernels/shared/shade/inspect.h"

namespace isolens::kernels {

inline constexpr uint32_t no_primitive = 0xffffffffU;

struct Hit {
  float depth;
  /// It is no_primitive in unused layers.
  uint32_t primitive;
};

/// A key holds the bits of its depth, then its primitive. Depths are not negative, so the least key is the
/// nearest hit by (depth, id), in whatever order they come.
using HitKey = unsigned long long;

/// Adding zero clears the sign of -0.
ISOLENS_SHARED HitKey to_key(Hit hit) { return HitKey{bits_of(hit.depth + 0.0F)} << 32 | hit.primitive; }
ISOLENS_SHARED Hit to_hit(HitKey key) {
  return {float_from_bits(static_cast<uint32_t>(key >> 32)), static_cast<uint32_t>(key)};
}

ISOLENS_SHARED bool have_equal_depths(HitKey key, HitKey other) { return (key ^ other) >> 32 == 0; }

/// Compares two hits of one sample.
ISOLENS_SHARED bool is_in_front(const PrimitiveOrder& order, HitKey key, HitKey other) {
  if (!have_equal_depths(key, other)) return key < other;
  return order.precedes(to_hit(key).primitive, to_hit(other).primitive);
}

struct SurfacePoint {
  Float3 bary;
  /// The distance is in square pixels, and is negative inside the face.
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
ISOLENS_SHARED SurfacePoint locate(const Screen& screen, const Face& face, const Sample& sample) {
  const ScreenTriangle triangle = project_face(screen, face);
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

  /// What is known of a slot beside its hit.
  struct Place {
    Float3 bary;
    float distance;
  };

  ISOLENS_SHARED static Place nowhere() { return {{-1, -1, -1}, -1}; }

  ISOLENS_SHARED static Place place_on(const Screen& screen, uint32_t primitive, const Sample& sample) {
    if (screen.batch.primitive == Primitive::points) {
      return {{}, screen.in_square_ndc(Disc(screen, primitive).squared_distance(screen.position(sample)))};
    }
    const SurfacePoint point = locate(screen, screen.batch.mesh.faces[primitive], sample);
    return {point.bary, screen.in_square_ndc(point.edge_distance)};
  }

  ISOLENS_SHARED void store_hit(size_t slot, Hit hit) const {
    arrays.index[slot] = static_cast<int32_t>(hit.primitive);
    arrays.zbuf[slot] = hit.primitive != no_primitive ? hit.depth + 0.0F : -1;
  }

  ISOLENS_SHARED void store(const Screen& screen, const Sample& sample, int layer, Hit hit,
                            const Place& place) const {
    const size_t slot = screen.offset(sample) * screen.viewport.layers + layer;
    store_hit(slot, hit);
    arrays.dists[slot] = place.distance;
    if (screen.batch.primitive == Primitive::triangles) arrays.bary[slot] = place.bary;
  }
};

ISOLENS_RARE uint32_t false_colour(const Screen& screen, const Sample sample, uint32_t primitive) {
  const Batch& batch = screen.batch;
  if (batch.primitive == Primitive::points) {
    return drawn_colour(batch.inspection, primitive + batch.id_offset, {1, 1, 1},
                        Disc(screen, primitive).squared_distance(screen.position(sample)));
  }
  const SurfacePoint point = locate(screen, batch.mesh.faces[primitive], sample);
  return drawn_colour(batch.inspection, primitive + batch.id_offset, point.bary, point.edge_distance);
}

/// A GPU would otherwise store the last two members apart, and stores cost more here than all the arithmetic.
ISOLENS_SHARED void store(Fragment& to, const Fragment& fragment) {
#ifdef __CUDA_ARCH__
  to.depth = fragment.depth;
  to.normal = fragment.normal;
  reinterpret_cast<uint32_t&>(to.side) = fragment.side | uint32_t{fragment.alpha} << 16;
#else
  to = fragment;
#endif
}

/// Returns the depth of a sample's last layer in what earlier batches drew. Nothing behind it gets in.
ISOLENS_SHARED float depth_of_last_layer(const Viewport& viewport, const Fragment* front) {
  float depth = front->depth;
  for (int layer = 1; layer < viewport.layers && is_finite(depth); ++layer)
    depth = front[layer * viewport.sample_count()].depth;
  return depth;
}

/// Merges a sample's hits with what earlier batches left; the earlier wins a tie.
struct FragmentMerger {
  Fragment* fragments;
  uint32_t batch_index;

  /// `hit_in(layer)` gives the sample's hits, nearest first, and `described(layer)` their fragments.
  template <class Hits, class Described>
  ISOLENS_SHARED void merge(const Screen& screen, const Sample& sample, int layers, Hits hit_in,
                            Described described) const {
    if (batch_index != 0 && hit_in(0).primitive == no_primitive) return;
    Fragment* const front = fragments + screen.offset(sample);
    const auto fragment_in = [&](int layer) -> Fragment& {
      return front[layer * screen.viewport.sample_count()];
    };

    // This first counts how many of each survive, and then fills from the back, so that none is overwritten
    // before it has moved.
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
    if (old_count + new_count < layers) store(fragment_in(old_count + new_count), {INFINITY, 0, 0, 0});
    for (; new_count > 0; --new_count) {
      const Hit hit = hit_in(new_count - 1);
      for (; old_count > 0 && fragment_in(old_count - 1).depth > hit.depth; --old_count) {
        store(fragment_in(old_count + new_count - 1), fragment_in(old_count - 1));
      }
      store(fragment_in(old_count + new_count - 1), described(new_count - 1));
    }
  }

  ISOLENS_SHARED Fragment describe(const Screen& screen, const Sample& sample, Hit hit) const {
    const Batch& batch = screen.batch;
    if (is_coloured_when_drawn(batch.inspection))
      return {hit.depth + 0.0F, false_colour(screen, sample, hit.primitive), 0, 0};
    const Float3* normals = batch.mesh.normals;
    Float3 normal{};
    bool is_back = false;
    float alpha = 1;
    if (batch.primitive == Primitive::triangles) {
      const Face face = batch.mesh.faces[hit.primitive];
      const Vec3<Float3> corners{normals[face.x], normals[face.y], normals[face.z]};
      const SurfacePoint point = locate(screen, face, sample);
      normal = batch.normal_to_view * interpolated_normal(corners.x, corners.y, corners.z, point.bary);
      is_back = point.is_back_face;
    } else {
      normal = batch.normal_to_view * normals[hit.primitive];
      is_back = normal.z > 0;
      if (batch.points_fade) alpha = Disc(screen, hit.primitive).alpha(screen.position(sample));
    }
    Fragment described = fragment(hit.depth, facing_normal(normal, is_back), is_back,
                                  static_cast<uint16_t>(round_to_int(alpha * opaque_alpha)));
    if (batch.vertex_codes != nullptr) choose_material(batch, hit.primitive, described);
    return described;
  }

  ISOLENS_SHARED static void choose_material(const Batch& batch, uint32_t primitive, Fragment& fragment) {
    const Face face = batch.primitive == Primitive::triangles ? batch.mesh.faces[primitive]
                                                              : Face{primitive, primitive, primitive};
    const uint32_t* const codes = batch.vertex_codes;
    const uint32_t code = smallest(Face{codes[face.x], codes[face.y], codes[face.z]});
    fragment.side += 2 * (batch.code_materials != nullptr ? batch.code_materials[code] : code);
  }

  ISOLENS_SHARED Fragment fragment(float depth, uint32_t normal, bool is_back, uint16_t alpha) const {
    return {depth + 0.0F, normal, static_cast<uint16_t>(2 * batch_index + (is_back ? 1 : 0)), alpha};
  }
};

}  // namespace isolens::kernels
