// The vertex on one crossed edge: where it lies, and its normal.
#pragma once

#include "kernels/draw_options.h"
#include "kernels/shared/cubes/extraction.h"

namespace isolens::kernels {

struct MeshOutput {
  Float3* positions;
  Float3* normals;
  Face* faces;
  /// It is null when no edge ids are wanted.
  EdgeId* edge_ids;
  /// Each vertex has the code of its label. It is null unless the mesh is that of a label map.
  uint32_t* codes = nullptr;
};

struct Crossing {
  /// It runs from 0 at the edge's lower voxel to 1 at its upper one.
  float fraction;
  /// It is in voxel coordinates, points into the enclosed region, and has about unit length.
  Float3 inward;
};

// These scale a vector to about unit length, and give the same bits when it was scaled by a power of two.
ISOLENS_SHARED Float3 rescaled(const Float3& vector) {
  const float size =
      clamped(largest(Float3{fabsf(vector.x), fabsf(vector.y), fabsf(vector.z)}), 0x1p-126F, 0x1p126F);
  // This is one over the power of two that is next below the size.
  return vector * float_from_bits(0x7f000000U - (bits_of(size) & 0x7f800000U));
}
ISOLENS_SHARED Float3 rescaled(const Double3& vector) {
  return convert<float>(
      vector * (1 / larger(largest(Double3{fabs(vector.x), fabs(vector.y), fabs(vector.z)}), 0x1p-1022)));
}

/// The values at an edge's ends, and the central differences there (one-sided at the borders).
template <class Real>
struct EdgeValues {
  Real from, to;
  Vec3<Real> at_lower, at_upper;

  ISOLENS_SHARED Real fraction(const Extraction& extraction) const {
    constexpr bool in_floats = std::is_same_v<Real, float>;
    const Real head = in_floats ? extraction.level_head : static_cast<Real>(extraction.level);
    const Real tail = in_floats ? extraction.level_tail : 0;
    // Halving keeps the difference of two huge values finite.
    const Real scale = is_finite(to - from) ? Real{1} : Real{0.5};
    return clamped((head * scale - from * scale + tail * scale) / (to * scale - from * scale), Real{0},
                   Real{1});
  }

  /// `step` leads from the lower voxel to the upper one.
  ISOLENS_SHARED Vec3<Real> gradient(Int3 step, Real fraction) const {
    const Real rise = to - from;
    const Vec3<Real> blend = at_lower + (at_upper - at_lower) * fraction;
    const auto partial = [&](int own_step, Real blended) {
      // Beside a thin feature the blend can contradict the edge itself, which would turn the normal inward.
      // The bound is zero along the edge and NaN across it: one comparison vectorises, where two do not.
      const Real bound = float_from_bits(static_cast<uint32_t>(own_step - 1));
      return blended * std::copysign(Real{1}, rise) <= bound ? rise : blended;
    };
    return {partial(step.x, blend.x), partial(step.y, blend.y), partial(step.z, blend.z)};
  }
};

/// Whether both ends of any edge of a voxel have all six neighbours.
ISOLENS_SHARED bool is_inner(const BrickGrid& grid, Int3 voxel) {
  return smallest(voxel) > 0 && smallest(grid.dims - voxel) > 2;
}

/// `value_of` turns a stored voxel into the quantity to differentiate.
template <bool IsInner, class Stored, class ValueOf>
ISOLENS_SHARED auto read_edge(const BrickGrid& grid, const Stored* lower, const EdgeId& edge,
                              ValueOf value_of) {
  using Real = decltype(value_of(*lower));
  const Vec3<int64_t> strides{1, grid.dims.x, static_cast<int64_t>(grid.dims.x) * grid.dims.y};
  const auto differences = [&](const Stored* voxel, Int3 place) {
    const auto along_axis = [&](int64_t stride, int index, int count) {
      const bool has_next = IsInner || index + 1 < count;
      const bool has_previous = IsInner || index > 0;
      const Real change =
          value_of(voxel[has_next ? stride : 0]) - value_of(voxel[has_previous ? -stride : 0]);
      return has_next && has_previous ? change * Real{0.5} : change;
    };
    return Vec3<Real>{along_axis(strides.x, place.x, grid.dims.x),
                      along_axis(strides.y, place.y, grid.dims.y),
                      along_axis(strides.z, place.z, grid.dims.z)};
  };
  const Stored* upper = lower + component(strides, edge.axis);
  return EdgeValues<Real>{value_of(*lower), value_of(*upper), differences(lower, edge.voxel),
                          differences(upper, edge.voxel + along(edge.axis, 1))};
}

/// Finds the direction only from which voxels are enclosed. Labels need this, as do values that are not
/// finite.
template <class Stored>
ISOLENS_RARE Float3 inward_by_membership(const Extraction& extraction, const EdgeId edge, float fraction) {
  const Field<Stored> field(extraction);
  return read_edge<false>(extraction.grid, field.data + extraction.grid.offset(edge.voxel), edge,
                          [&](Stored stored) { return is_enclosed(extraction, stored) ? 1.0F : 0.0F; })
      .gradient(along(edge.axis, 1), fraction);
}

/// Where the level crosses an edge whose two voxels are in the volume.
template <class Stored>
ISOLENS_SHARED Crossing level_crossing(const Extraction& extraction, const EdgeId& edge) {
  using Real = RealFor<Stored>;
  const BrickGrid& grid = extraction.grid;
  const Stored* lower = static_cast<const Stored*>(extraction.voxels) + grid.offset(edge.voxel);
  const auto value_of = [](Stored stored) { return to_real(stored); };
  const EdgeValues<Real> values = is_inner(grid, edge.voxel) ? read_edge<true>(grid, lower, edge, value_of)
                                                             : read_edge<false>(grid, lower, edge, value_of);
  if (extraction.is_label || !is_finite(values.from) || !is_finite(values.to)) {
    return {0.5F, inward_by_membership<Stored>(extraction, edge, 0.5F)};
  }
  const Real fraction = values.fraction(extraction);
  const Vec3<Real> gradient = values.gradient(along(edge.axis, 1), fraction);
  const auto narrow_fraction = static_cast<float>(fraction);
  if (!is_finite(gradient.x) || !is_finite(gradient.y) || !is_finite(gradient.z)) {
    return {narrow_fraction, inward_by_membership<Stored>(extraction, edge, narrow_fraction)};
  }
  return {narrow_fraction, rescaled(gradient) * extraction.inward_sign};
}

template <class Stored>
ISOLENS_RARE Crossing rare_level_crossing(const Extraction& extraction, const EdgeId edge) {
  return level_crossing<Stored>(extraction, edge);
}

/// Where a cap crosses an edge that leads from an enclosed voxel to an absent one.
template <class Stored>
ISOLENS_RARE Crossing cap_crossing(const Extraction& extraction, const EdgeId edge) {
  const Int3 upper = edge.voxel + along(edge.axis, 1);
  if (!extraction.in_box(upper)) return {0, along(edge.axis, -1.0F)};
  if (!extraction.in_box(edge.voxel)) return {1, along(edge.axis, 1.0F)};

  const float from = extraction.clip_height(edge.voxel);
  const float to = extraction.clip_height(upper);
  const float fraction = clamped(from / (from - to), 0.0F, 1.0F);
  Float3 slope = extraction.clip.slope;
  if (!extraction.stretch.is_even()) {
    const Float3 steps =
        extraction.stretch.steps_at(extraction.position(edge.voxel) + along(edge.axis, fraction));
    slope = {slope.x * steps.x, slope.y * steps.y, slope.z * steps.z};
  }
  const Crossing on_plane{fraction, rescaled(slope)};
  const Field<Stored> field(extraction);
  const bool keeps_lower = to < 0;
  const Stored removed = field.data[extraction.grid.offset(keeps_lower ? upper : edge.voxel)];
  if (is_enclosed(extraction, removed)) return on_plane;
  const Crossing on_level = rare_level_crossing<Stored>(extraction, edge);
  return (on_level.fraction < on_plane.fraction) == keeps_lower ? on_level : on_plane;
}

struct Vertex {
  Float3 position;
  Float3 normal;
};

ISOLENS_SHARED Vertex vertex_at(const Extraction& extraction, Int3 voxel, Int3 step,
                                const Crossing& crossing) {
  return {extraction.position(voxel) + convert<float>(step) * crossing.fraction,
          normalised(extraction.gradient_to_normal * crossing.inward)};
}

ISOLENS_SHARED bool is_on_cap(const Extraction& extraction, const EdgeId& edge) {
  return extraction.cap &&
         !(extraction.is_present(edge.voxel) && extraction.is_present(edge.voxel + along(edge.axis, 1)));
}

template <class Stored>
ISOLENS_SHARED Vertex edge_vertex(const Extraction& extraction, const EdgeId& edge) {
  return vertex_at(extraction, edge.voxel, along(edge.axis, 1),
                   is_on_cap(extraction, edge) ? cap_crossing<Stored>(extraction, edge)
                                               : level_crossing<Stored>(extraction, edge));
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
