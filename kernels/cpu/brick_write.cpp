// The pass that writes a brick's vertices and faces.
#include "kernels/cpu/brick_kernels.h"
#include "kernels/cpu/columns.h"
#include "kernels/cpu/prefetch.h"
#include "kernels/shared/cubes/brick_count.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/brick_write.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/simd/brick_faces.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Some of a brick's crossed edges, for which the maths of `edge_vertex` is done on vectors.
struct EdgeSpan {
  static constexpr int length = 64;

  Vec3Columns<int, length> voxels, steps;
  alignas(64) int axes[length];
  alignas(64) float from[length], to[length];
  Vec3Columns<float, length> at_lower, at_upper;

  HWY_INLINE EdgeId edge(int i) const { return {voxels[i], axes[i]}; }
};

/// Returns a bit for each vertex that has values which are not finite, and so is wrong.
HWY_NOINLINE HWY_FLATTEN uint64_t write_span(const Extraction& HWY_RESTRICT extraction,
                                             const EdgeSpan& HWY_RESTRICT span, int count,
                                             Float3* HWY_RESTRICT positions, Float3* HWY_RESTRICT normals) {
  constexpr int vector_length = 16;
  Vec3Columns<float, EdgeSpan::length> all_positions;
  Vec3Columns<float, EdgeSpan::length> all_normals;
  int is_wrong[EdgeSpan::length];
  for (int i = 0; i < ((count + vector_length - 1) & -vector_length); ++i) {
    const EdgeValues<float> values{span.from[i], span.to[i], span.at_lower[i], span.at_upper[i]};
    const float fraction = values.fraction(extraction);
    const Float3 gradient = values.gradient(span.steps[i], fraction);
    const Vertex vertex = vertex_at(extraction, span.voxels[i], span.steps[i],
                                    {fraction, rescaled(gradient) * extraction.inward_sign});
    all_positions.set(i, vertex.position);
    all_normals.set(i, vertex.normal);
    is_wrong[i] = is_finite(values.from + values.to + gradient.x + gradient.y + gradient.z) ? 0 : 1;
  }
  int has_wrong = 0;
  for (int i = 0; i < count; ++i) {
    positions[i] = all_positions[i];
    normals[i] = all_normals[i];
    has_wrong |= is_wrong[i];
  }
  uint64_t wrong = 0;
  for (int i = 0; has_wrong != 0 && i < count; ++i) wrong |= static_cast<uint64_t>(is_wrong[i]) << i;
  return wrong;
}

/// Does `read_edge` for inner edges, with the arithmetic on vectors. Returns a bit for each edge that was
/// left out, for lying on a cap or by a border.
template <class Stored>
HWY_NOINLINE HWY_FLATTEN uint64_t read_span(const Extraction& HWY_RESTRICT extraction, int count,
                                            bool is_plain, EdgeSpan& HWY_RESTRICT span) {
  const BrickGrid grid = extraction.grid;
  const int64_t row = grid.dims.x;
  const int64_t slice = grid.offset({0, 0, 1});
  const int64_t strides[3]{1, row, slice};
  const Stored* lowers[EdgeSpan::length];
  uint64_t left_out = 0;
  int last_inner = -1;
  for (int i = 0; i < count; ++i) {
    const EdgeId edge = span.edge(i);
    if (!is_plain && (!is_inner(grid, edge.voxel) || is_on_cap(extraction, edge))) {
      left_out |= uint64_t{1} << i;
      continue;
    }
    last_inner = i;
    const Stored* lower = lowers[i] = static_cast<const Stored*>(extraction.voxels) + edge.voxel.z * slice +
                                      edge.voxel.y * row + edge.voxel.x;
    // The rows lie far apart, in a pattern that the processor does not foresee.
    hwy::Prefetch(lower - slice);
    hwy::Prefetch(lower + strides[edge.axis] + slice);
    hwy::Prefetch(lower + strides[edge.axis] + row);
  }
  if (last_inner < 0) return left_out;
  // An edge that is left out reads another's voxels, so that the loops below need no branch.
  for (uint64_t rest = left_out; rest != 0; rest &= rest - 1) lowers[lowest_bit(rest)] = lowers[last_inner];

  // Each end has its own value, and then those of its neighbours before and after it on each axis.
  Stored values[2][7][EdgeSpan::length];
  for (int i = 0; i < count; ++i) {
    const Stored* ends[2]{lowers[i], lowers[i] + strides[span.axes[i]]};
    for (int end = 0; end < 2; ++end) {
      values[end][0][i] = *ends[end];
      for (int axis = 0; axis < 3; ++axis) {
        values[end][1 + 2 * axis][i] = ends[end][-strides[axis]];
        values[end][2 + 2 * axis][i] = ends[end][strides[axis]];
      }
    }
  }
  for (int i = 0; i < count; ++i) {
    const auto differences = [&](int end) {
      const auto across = [&](int axis) {
        return (to_real(values[end][2 + 2 * axis][i]) - to_real(values[end][1 + 2 * axis][i])) * 0.5F;
      };
      return Float3{across(0), across(1), across(2)};
    };
    span.from[i] = to_real(values[0][0][i]);
    span.to[i] = to_real(values[1][0][i]);
    span.at_lower.set(i, differences(0));
    span.at_upper.set(i, differences(1));
  }
  return left_out;
}

template <class Stored>
void write_vertices(const Extraction& extraction, const EdgeList& list, Int3 origin, uint32_t index,
                    const MeshOutput& mesh) {
  const Int3 last = origin + Int3{brick_length, brick_side, brick_side};
  const bool is_plain =
      !extraction.cap && is_inner(extraction.grid, origin) && is_inner(extraction.grid, last);
  EdgeSpan span{};
  for (int first = 0; first < list.count(); first += EdgeSpan::length, index += EdgeSpan::length) {
    const int count = smaller(list.count() - first, EdgeSpan::length);
    prefetch(mesh.positions + index, count);
    prefetch(mesh.normals + index, count);
    for (int i = 0; i < count; ++i) {
      const EdgeId edge = list[first + i];
      span.voxels.set(i, origin + edge.voxel);
      span.axes[i] = edge.axis;
      span.steps.set(i, {1 >> edge.axis, edge.axis & 1, edge.axis >> 1});
    }
    uint64_t rest = ~uint64_t{0} >> (EdgeSpan::length - count);
    if constexpr (std::is_same_v<RealFor<Stored>, float>) {
      if (!extraction.is_label) {
        rest = read_span<Stored>(extraction, count, is_plain, span);
        rest |= write_span(extraction, span, count, mesh.positions + index, mesh.normals + index);
        for (int i = 0; mesh.edge_ids != nullptr && i < count; ++i) mesh.edge_ids[index + i] = span.edge(i);
      }
    }
    for (; rest != 0; rest &= rest - 1)
      write_rare_vertex<Stored>(extraction, span.edge(lowest_bit(rest)), mesh, index + lowest_bit(rest));
  }
}

HWY_NOINLINE void write_listed_vertices(const Extraction& extraction, const EdgeList& list, Int3 origin,
                                        uint32_t index, const MeshOutput& mesh) {
  with_stored_type(extraction.type, [&]<class Stored>(Stored) {
    write_vertices<Stored>(extraction, list, origin, index, mesh);
  });
}

}  // namespace

void write_lone_brick(const Extraction& extraction, const BrickSurface& surface, uint32_t brick,
                      const PartialOutput& output, const PlaceBrick& place) {
  const EdgeList list(surface, output.has_faces ? EdgeList::Which::used_by_cells : EdgeList::Which::owned);
  const MeshSize first = place(static_cast<uint32_t>(list.count()));
  write_listed_vertices(extraction, list, extraction.grid.origin(brick), first.vertices, output.mesh);
  if (!output.has_faces) return;
  write_faces(surface, VertexTable(list, first.vertices), extraction.reverse_winding,
              output.mesh.faces + first.faces);
}

void write_brick(const Extraction& extraction, const CountedBricks& counted, uint32_t brick,
                 const MeshOutput& mesh) {
  const MeshSize first = counted.firsts[brick];
  if (counted.firsts[brick + 1] == first) return;
  const BrickSurface& surface = counted.surfaces[counted.slots[brick]];
  const Int3 origin = extraction.grid.origin(brick);
  NeighbourBrick neighbours[8];
  for (int corner = 0; corner < 8; ++corner)
    neighbours[corner] = find_neighbour(extraction.grid, counted, brick, origin, corner);
  // The faces will need these rows of the next bricks along y and z.
  for (int step = 0; step < brick_side; ++step) {
    if (neighbours[2].surface != nullptr) hwy::Prefetch(neighbours[2].surface->edges + step * brick_side);
    if (neighbours[4].surface != nullptr) hwy::Prefetch(neighbours[4].surface->edges + step);
  }
  const EdgeList list(surface, EdgeList::Which::owned);
  write_listed_vertices(extraction, list, origin, first.vertices, mesh);
  write_faces(surface, VertexTable(neighbours, list), extraction.reverse_winding, mesh.faces + first.faces);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(write_brick);
HWY_EXPORT(write_lone_brick);

void write_lone_brick(const Extraction& extraction, const BrickSurface& surface, uint32_t brick,
                      const PartialOutput& output, const PlaceBrick& place) {
  HWY_DYNAMIC_DISPATCH(write_lone_brick)(extraction, surface, brick, output, place);
}

void write_brick(const Extraction& extraction, const CountedBricks& counted, uint32_t brick,
                 const MeshOutput& mesh) {
  HWY_DYNAMIC_DISPATCH(write_brick)(extraction, counted, brick, mesh);
}

}  // namespace isolens::kernels::cpu
#endif
