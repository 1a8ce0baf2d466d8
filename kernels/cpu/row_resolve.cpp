#include "kernels/cpu/row_resolve.h"

#include <algorithm>

#include "kernels/cpu/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/row_resolve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/simd/fragment_columns.h"
#include "kernels/cpu/simd/row_faces.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Samples are resolved this many at a time, on vectors.
constexpr int run_length = 32;
using Lanes = hn::CappedTag<uint32_t, run_length>;

/// The faces at a run of samples. One that has none borrows another's.
struct RunFaces {
  Vec3Columns<uint32_t, run_length> vertices;
  CornerColumns<run_length> positions;

  /// Returns false when no sample has a face.
  HWY_INLINE bool read(const MeshView& mesh, const uint32_t* primitives) {
    const Lanes tag;
    auto least = hn::Set(tag, no_primitive);
    for (size_t i = 0; i < run_length; i += hn::Lanes(tag))
      least = hn::Min(least, hn::Load(tag, primitives + i));
    if (hn::AllTrue(tag, hn::Eq(least, hn::Set(tag, no_primitive)))) return false;
    alignas(64) uint32_t faces[run_length];
    for (size_t i = 0; i < run_length; i += hn::Lanes(tag)) {
      const auto own = hn::Load(tag, primitives + i);
      hn::Store(hn::IfThenElse(hn::Eq(own, hn::Set(tag, no_primitive)), hn::MinOfLanes(tag, least), own), tag,
                faces + i);
    }
    gather(mesh.faces, faces, vertices);
    gather(mesh.positions, vertices, positions);
    return true;
  }

  HWY_INLINE ScreenTriangle triangle(const Screen& screen, int i) const {
    return {screen.project(positions.a[i]), screen.project(positions.b[i]), screen.project(positions.c[i])};
  }
};

HWY_INLINE Sample moved(const Sample& first, int columns) {
  return {first.column + columns, first.row, first.index};
}

HWY_NOINLINE HWY_FLATTEN Fragment describe_one(const Screen& screen, const FragmentMerger& merger,
                                               const Sample& sample, Hit hit) {
  return merger.describe(screen, sample, hit);
}

HWY_NOINLINE HWY_FLATTEN void write_one(const Screen& screen, const ArrayWriter& writer, const Sample& sample,
                                        int layer, Hit hit) {
  writer.store(screen, sample, layer, hit, ArrayWriter::place_on(screen, hit.primitive, sample));
}

/// The samples whose faces cannot snap are described wrongly.
HWY_NOINLINE HWY_FLATTEN void describe_samples(const Screen& HWY_RESTRICT screen, const FragmentMerger merger,
                                               const Float2 origin, const RowFaces& HWY_RESTRICT faces,
                                               const RowLayer& HWY_RESTRICT layer,
                                               FragmentColumns<tile_side>& HWY_RESTRICT described) {
  const CornerColumns<tile_side>& normals = faces.normals;

  for (int i = 0; i < tile_side; ++i) {
    const ScreenTriangle triangle = faces.triangle(i);
    const Float3 bary = unclipped_barycentrics(screen, triangle, stepped(origin, i, 0));
    const bool is_back = triangle.signed_area() > 0;
    const uint32_t normal = facing_normal(
        screen.batch.normal_to_view * interpolated_normal(normals.a[i], normals.b[i], normals.c[i], bary),
        is_back);
    const bool is_hit = layer.primitives[i] != no_primitive;
    described.set(i, merger.fragment(layer.depths[i], normal, is_back, opaque_alpha), is_hit);
  }
}

/// Does FragmentMerger::describe on vectors. It fills a whole tile's width of `fragments`.
HWY_NOINLINE HWY_FLATTEN void describe_faces(const Screen& HWY_RESTRICT screen, const FragmentMerger merger,
                                             const Sample first, const RowLayer& layer,
                                             Fragment* HWY_RESTRICT fragments) {
  RowFaces faces;
  if (!faces.read(screen, layer.primitives)) {
    std::fill_n(fragments, tile_side, no_fragment);
    return;
  }
  FragmentColumns<tile_side> described;

  describe_samples(screen, merger, screen.position(first), faces, layer, described);
  described.store(fragments);
  for (int i = 0; screen.batch.vertex_codes != nullptr && i < tile_side; ++i) {
    if (layer.primitives[i] != no_primitive)
      FragmentMerger::choose_material(screen.batch, layer.primitives[i], fragments[i]);
  }
  for (int i = 0; !faces.all_snap && i < tile_side; ++i) {
    if (layer.primitives[i] != no_primitive && !faces.triangle(i).can_snap(screen))
      fragments[i] = describe_one(screen, merger, moved(first, i), layer.hit(i));
  }
}

/// Does ArrayWriter::place_on for faces with no blur, on vectors.
HWY_NOINLINE HWY_FLATTEN void write_faces(const Screen screen, const ArrayWriter writer, const Sample first,
                                          int width, int layer_index, const RowLayer& layer) {
  const Float2 origin = screen.position(first);
  for (int start = 0; start < width; start += run_length) {
    RunFaces run;
    if (!run.read(screen.batch.mesh, layer.primitives + start)) continue;
    Vec3Columns<float, run_length> bary;
    float distances[run_length];
    int can_snap[run_length];
    for (int i = 0; i < run_length; ++i) {
      const ScreenTriangle triangle = run.triangle(screen, i);
      const Float2 position = stepped(origin, start + i, 0);
      bary.set(i, barycentrics(screen, triangle, position));
      distances[i] = screen.in_square_ndc(-Outline(triangle).squared_distance(position));
      can_snap[i] = triangle.can_snap(screen) ? 1 : 0;
    }
    for (int i = 0; i < smaller(run_length, width - start); ++i) {
      const Hit hit = layer.hit(start + i);
      if (hit.primitive == no_primitive) continue;
      if (can_snap[i] != 0) {
        writer.store(screen, moved(first, start + i), layer_index, hit, {bary[i], distances[i]});
      } else {
        write_one(screen, writer, moved(first, start + i), layer_index, hit);
      }
    }
  }
}

HWY_FLATTEN void resolve(const Screen screen, const ArrayWriter writer, const Sample first, int count,
                         std::span<RowLayer> layers) {
  const bool uses_vectors = screen.batch.primitive == Primitive::triangles && screen.squared_blur == 0;
  for (int column = 0; column < count; ++column) {
    int layer = 0;
    for (; layer < std::ssize(layers) && layers[layer].primitives[column] != no_primitive; ++layer) {
      if (!uses_vectors) write_one(screen, writer, moved(first, column), layer, layers[layer].hit(column));
    }
    for (; layer < screen.viewport.layers; ++layer)
      writer.store(screen, moved(first, column), layer, {0, no_primitive}, ArrayWriter::nowhere());
  }
  if (!uses_vectors) return;
  for (int layer = 0; layer < std::ssize(layers); ++layer)
    write_faces(screen, writer, first, count, layer, layers[layer]);
}

HWY_INLINE void describe(const Screen& screen, const FragmentMerger& merger, const Sample& first, int count,
                         const RowLayer& layer, Fragment* fragments) {
  const Batch& batch = screen.batch;
  if (batch.primitive == Primitive::triangles && !is_coloured_when_drawn(batch.inspection) &&
      !batch.clip_barycentric) {
    describe_faces(screen, merger, first, layer, fragments);
    return;
  }
  for (int column = 0; column < count; ++column) {
    fragments[column] = layer.primitives[column] != no_primitive
                            ? describe_one(screen, merger, moved(first, column), layer.hit(column))
                            : no_fragment;
  }
}

HWY_FLATTEN void resolve(const Screen& HWY_RESTRICT screen, const FragmentMerger merger, const Sample first,
                         int count, std::span<RowLayer> layers) {
  Fragment* const front = merger.fragments + screen.offset(first);
  if (first.row + 1 < screen.viewport.rect.bottom) prefetch(front + screen.viewport.rect.width(), count);
  // With nothing to merge with, a lone hit is the fragment.
  if (merger.batch_index == 0 && layers.empty()) {
    std::fill_n(front, count, no_fragment);
    return;
  }
  if (merger.batch_index == 0 && screen.viewport.layers == 1 && count == tile_side) {
    describe(screen, merger, first, count, layers[0], front);
    return;
  }
  for (RowLayer& layer : layers) describe(screen, merger, first, count, layer, layer.fragments);
  const auto merge_all = [&](int layer_count) HWY_ATTR {
    for (int column = 0; column < count; ++column) {
      merger.merge(
          screen, moved(first, column), layer_count,
          [&](int layer) {
            return layer < std::ssize(layers) ? layers[layer].hit(column) : Hit{0, no_primitive};
          },
          [&](int layer) { return layers[layer].fragments[column]; });
    }
  };
  // As a constant, one layer needs no loops.
  if (screen.viewport.layers == 1) {
    merge_all(1);
  } else {
    merge_all(screen.viewport.layers);
  }
}

}  // namespace

void resolve_row(const Screen& screen, const Resolver& resolver, const Sample& first, int count,
                 std::span<RowLayer> layers) {
  std::visit([&](const auto& chosen) { resolve(screen, chosen, first, count, layers); }, resolver);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(resolve_row);

void resolve_row(const Screen& screen, const Resolver& resolver, const Sample& first, int count,
                 std::span<RowLayer> layers) {
  HWY_DYNAMIC_DISPATCH(resolve_row)(screen, resolver, first, count, layers);
}

}  // namespace isolens::kernels::cpu
#endif
