#include "kernels/cpu/brick_kernels.h"
#include "kernels/cpu/columns.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/brick_vertices.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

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

/// A brick's crossed edges in their order, each as x, its axis and its row.
struct EdgeList {
  static constexpr int unrolled = 4;

  uint16_t entries[3 * brick_rows * brick_length + unrolled];
  int count = 0;

  HWY_INLINE explicit EdgeList(const BrickSurface& surface) {
    uint16_t* end = entries;
    const auto add = [&](int run, uint32_t crossed) {
      uint16_t* entry = end;
      end += count_bits(crossed);
      // Writing a few too many is cheaper than a branch that cannot be foreseen.
      do {
        for (int step = 0; step < unrolled; ++step, crossed &= crossed - 1)
          *entry++ = static_cast<uint16_t>(run << 5 | std::countr_zero(crossed));
      } while (crossed != 0);
    };
    for (int row = 0; row < brick_rows; ++row) {
      const RowEdges& edges = surface.edges[row];
      if ((edges.along_x | edges.along_y | edges.along_z) == 0) continue;
      add(4 * row, edges.along_x);
      add(4 * row + 1, edges.along_y);
      add(4 * row + 2, edges.along_z);
    }
    count = static_cast<int>(end - entries);
  }

  HWY_INLINE EdgeId edge(Int3 origin, int i) const {
    const int entry = entries[i];
    return {brick_row_start(origin, entry >> 7) + Int3{entry & 31, 0, 0}, entry >> 5 & 3};
  }
};

/// Returns a bit for each edge that was left out, for lying on a cap or by a border.
template <class Stored>
HWY_NOINLINE HWY_FLATTEN uint64_t read_span(const Extraction& HWY_RESTRICT extraction, int count,
                                            bool is_plain, EdgeSpan& HWY_RESTRICT span) {
  const BrickGrid grid = extraction.grid;
  const auto* voxels = static_cast<const Stored*>(extraction.voxels);
  const int64_t slice = grid.offset({0, 0, 1});
  // The rows lie far apart, in a pattern that the processor does not foresee.
  for (int i = 0; is_plain && i < count; ++i) {
    const Stored* lower = voxels + grid.offset(span.voxels[i]);
    const Stored* upper = lower + grid.offset(span.steps[i]);
    for (const Stored* voxel :
         {lower - slice, lower + slice, upper + slice, upper + grid.dims.x, lower - grid.dims.x})
      hwy::Prefetch(voxel);
  }
  uint64_t left_out = 0;
  for (int i = 0; i < count; ++i) {
    const EdgeId edge = span.edge(i);
    if (!is_plain && (!is_inner(grid, edge.voxel) || is_on_cap(extraction, edge))) {
      left_out |= uint64_t{1} << i;
      continue;
    }
    const EdgeValues<float> values = read_edge<true>(grid, voxels + grid.offset(edge.voxel), edge,
                                                     [](Stored stored) { return to_real(stored); });
    span.from[i] = values.from;
    span.to[i] = values.to;
    span.at_lower.set(i, values.at_lower);
    span.at_upper.set(i, values.at_upper);
  }
  return left_out;
}

template <class Stored>
void write_vertices(const Extraction& extraction, const BrickSurface& surface, Int3 origin, uint32_t index,
                    const MeshOutput& mesh) {
  const EdgeList list(surface);
  const Int3 last = origin + Int3{brick_length - 1, brick_side - 1, brick_side - 1};
  const bool is_plain =
      !extraction.cap && is_inner(extraction.grid, origin) && is_inner(extraction.grid, last);
  EdgeSpan span{};
  for (int first = 0; first < list.count; first += EdgeSpan::length, index += EdgeSpan::length) {
    const int count = smaller(list.count - first, EdgeSpan::length);
    for (int i = 0; i < count; ++i) {
      const EdgeId edge = list.edge(origin, first + i);
      span.voxels.set(i, edge.voxel);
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
      write_alone<Stored>(extraction, span.edge(lowest_bit(rest)), mesh, index + lowest_bit(rest));
  }
}

}  // namespace

void write_brick_vertices(const Extraction& extraction, const BrickSurface& surface, Int3 origin,
                          uint32_t first, const MeshOutput& mesh) {
  with_stored_type(extraction.type, [&]<class Stored>(Stored) {
    write_vertices<Stored>(extraction, surface, origin, first, mesh);
  });
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(write_brick_vertices);

void write_brick_vertices(const Extraction& extraction, const BrickSurface& surface, Int3 origin,
                          uint32_t first, const MeshOutput& mesh) {
  HWY_DYNAMIC_DISPATCH(write_brick_vertices)(extraction, surface, origin, first, mesh);
}

}  // namespace isolens::kernels::cpu
#endif
