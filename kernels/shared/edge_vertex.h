// The vertex on one crossed edge: where it lies, and its normal.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/extraction.h"

namespace isolens::kernels {

struct MeshOutput {
  Float3* positions;
  Float3* normals;
  Face* faces;
  /// May be null.
  EdgeId* edge_ids;
};

struct Crossing {
  /// From 0 at the edge's lower voxel to 1 at its upper one.
  float fraction;
  /// In voxel coordinates, pointing into the enclosed region, of about unit length.
  Float3 inward;
};

// These scale a vector to about unit length, and give the same bits when it was scaled by a power of two.
ISOLENS_SHARED Float3 rescaled(const Float3& vector) {
  const float size =
      clamped(largest(Float3{fabsf(vector.x), fabsf(vector.y), fabsf(vector.z)}), 0x1p-126F, 0x1p126F);
  return vector * float_from_bits(0x7f000000U - (bits_of(size) & 0x7f800000U));
}
ISOLENS_SHARED Float3 rescaled(const Double3& vector) {
  return convert<float>(
      vector * (1 / larger(largest(Double3{fabs(vector.x), fabs(vector.y), fabs(vector.z)}), 0x1p-1022)));
}

/// The gradient at a point of an edge, from central differences at its ends (one-sided at the borders).
/// `value_of` turns a stored voxel into the quantity to differentiate.
template <class Real, class Stored, class ValueOf>
ISOLENS_SHARED Vec3<Real> edge_gradient(const BrickGrid& grid, const Stored* lower, const EdgeId& edge,
                                        Real fraction, ValueOf value_of) {
  const Vec3<int64_t> strides{1, grid.dims.x, static_cast<int64_t>(grid.dims.x) * grid.dims.y};
  const Stored* upper = lower + component(strides, edge.axis);
  const Real rise = value_of(*upper) - value_of(*lower);
  const auto partial = [&](int axis) {
    const int64_t stride = component(strides, axis);
    const int last = component(grid.dims, axis) - 1;
    const auto difference = [&](const Stored* voxel, int index) {
      const Real change =
          value_of(voxel[index < last ? stride : 0]) - value_of(voxel[index > 0 ? -stride : 0]);
      return index > 0 && index < last ? change * Real{0.5} : change;
    };
    const int index = component(edge.voxel, axis);
    const Real at_lower = difference(lower, index);
    const Real at_upper = difference(upper, axis == edge.axis ? index + 1 : index);
    const Real blend = at_lower + (at_upper - at_lower) * fraction;
    // Beside a thin feature the blend can contradict the edge itself, which would turn the normal inward.
    const bool contradicts = axis == edge.axis && (rise > 0 ? blend <= 0 : blend >= 0);
    return contradicts ? rise : blend;
  };
  return {partial(0), partial(1), partial(2)};
}

/// From which voxels are enclosed alone: for labels, and where values are not finite.
template <class Stored>
ISOLENS_RARE Float3 inward_by_membership(const Extraction& extraction, const EdgeId edge, float fraction) {
  const Field<Stored> field(extraction);
  const bool encloses_high = extraction.encloses_high;
  return edge_gradient(extraction.grid, field.data + extraction.grid.offset(edge.voxel), edge, fraction,
                       [&](Stored stored) { return field.is_high(stored) == encloses_high ? 1.0F : 0.0F; });
}

/// Where the level crosses an edge whose two voxels are in the volume.
template <class Stored>
ISOLENS_SHARED Crossing level_crossing(const Extraction& extraction, const EdgeId& edge) {
  using Real = RealFor<Stored>;
  const BrickGrid& grid = extraction.grid;
  const Stored* lower = static_cast<const Stored*>(extraction.voxels) + grid.offset(edge.voxel);
  const Real from = to_real(*lower);
  const Real to = to_real(lower[grid.offset(along(edge.axis, 1))]);
  if (extraction.is_label || !is_finite(from) || !is_finite(to)) {
    return {0.5F, inward_by_membership<Stored>(extraction, edge, 0.5F)};
  }

  constexpr bool in_floats = std::is_same_v<Real, float>;
  const Real head = in_floats ? extraction.level_head : static_cast<Real>(extraction.level);
  const Real tail = in_floats ? extraction.level_tail : 0;
  // Halving keeps the difference of two huge values finite.
  const Real scale = is_finite(to - from) ? Real{1} : Real{0.5};
  const Real fraction =
      clamped((head * scale - from * scale + tail * scale) / (to * scale - from * scale), Real{0}, Real{1});

  const Vec3<Real> gradient =
      edge_gradient(grid, lower, edge, fraction, [](Stored stored) { return to_real(stored); });
  const auto narrow_fraction = static_cast<float>(fraction);
  if (!is_finite(gradient.x) || !is_finite(gradient.y) || !is_finite(gradient.z)) {
    return {narrow_fraction, inward_by_membership<Stored>(extraction, edge, narrow_fraction)};
  }
  return {narrow_fraction, rescaled(gradient) * extraction.inward_sign};
}

/// Where a cap crosses an edge that leads from an enclosed voxel to an absent one.
template <class Stored>
ISOLENS_RARE Crossing cap_crossing(const Extraction& extraction, const EdgeId edge) {
  const Int3 upper = edge.voxel + along(edge.axis, 1);
  if (!extraction.in_box(upper)) return {0, along(edge.axis, -1.0F)};
  if (!extraction.in_box(edge.voxel)) return {1, along(edge.axis, 1.0F)};

  const float from = extraction.clip(extraction.position(edge.voxel));
  const float to = extraction.clip(extraction.position(upper));
  const Crossing on_plane{clamped(from / (from - to), 0.0F, 1.0F), rescaled(extraction.clip.slope)};
  const Field<Stored> field(extraction);
  const bool keeps_lower = to < 0;
  const Stored removed = field.data[extraction.grid.offset(keeps_lower ? upper : edge.voxel)];
  if (field.is_high(removed) == extraction.encloses_high) return on_plane;
  const Crossing on_level = level_crossing<Stored>(extraction, edge);
  return (on_level.fraction < on_plane.fraction) == keeps_lower ? on_level : on_plane;
}

struct Vertex {
  Float3 position;
  Float3 normal;
};

template <class Stored>
ISOLENS_SHARED Vertex edge_vertex(const Extraction& extraction, const EdgeId& edge) {
  const bool is_on_cap = extraction.cap && !(extraction.is_present(edge.voxel) &&
                                             extraction.is_present(edge.voxel + along(edge.axis, 1)));
  const Crossing crossing =
      is_on_cap ? cap_crossing<Stored>(extraction, edge) : level_crossing<Stored>(extraction, edge);
  return {extraction.position(edge.voxel) + along(edge.axis, crossing.fraction),
          normalised(extraction.gradient_to_normal * crossing.inward)};
}

template <class Stored>
ISOLENS_SHARED void write_vertex(const Extraction& extraction, const EdgeId& edge, const MeshOutput& mesh,
                                 uint32_t index) {
  const Vertex vertex = edge_vertex<Stored>(extraction, edge);
  mesh.positions[index] = vertex.position;
  mesh.normals[index] = vertex.normal;
  if (mesh.edge_ids != nullptr) mesh.edge_ids[index] = edge;
}

}  // namespace isolens::kernels
