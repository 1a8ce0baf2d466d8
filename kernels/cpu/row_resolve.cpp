#include "kernels/cpu/row_resolve.h"

#include <limits>

#include "kernels/cpu/columns.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/row_resolve.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int vector_length = 16;

/// The faces at the samples of a row that have one, padded to whole vectors.
struct RowFaces {
  int count = 0;
  int padded_count = 0;
  int columns[tile_side + vector_length];
  Face faces[tile_side];
  CornerColumns<tile_side> positions;

  HWY_INLINE RowFaces(const MeshView& mesh, const RowLayer& layer, int width) {
    int found = 0;
    for (int column = 0; column < width; ++column) {
      columns[found] = column;
      found += layer.primitives[column] != no_primitive ? 1 : 0;
    }
    count = found;
    for (; found % vector_length != 0; ++found) columns[found] = columns[0];
    padded_count = found;
    for (int i = 0; i < found; ++i) faces[i] = mesh.faces[layer.primitives[columns[i]]];
    for (int i = 0; i < found; ++i) positions.gather(i, mesh.positions, faces[i]);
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

/// FragmentMerger::describe for faces that snap, on vectors.
HWY_NOINLINE HWY_FLATTEN void describe_faces(const Screen screen, const FragmentMerger merger,
                                             const Sample first, int width, RowLayer& layer) {
  const RowFaces row(screen.batch.mesh, layer, width);
  const int length = row.padded_count & -vector_length;
  CornerColumns<tile_side> normals;
  for (int i = 0; i < length; ++i) normals.gather(i, screen.batch.mesh.normals, row.faces[i]);

  const Float2 origin = screen.position(first);
  uint32_t packed[tile_side];
  int is_back[tile_side];
  int can_snap[tile_side];
  for (int i = 0; i < length; ++i) {
    const ScreenTriangle triangle = row.triangle(screen, i);
    const Float3 bary = barycentrics(screen, triangle, stepped(origin, row.columns[i], 0));
    is_back[i] = triangle.signed_area() > 0 ? 1 : 0;
    can_snap[i] = triangle.can_snap(screen) ? 1 : 0;
    packed[i] = facing_normal(
        screen.batch.normal_to_view * interpolated_normal(normals.a[i], normals.b[i], normals.c[i], bary),
        is_back[i] != 0);
  }
  for (int i = 0; i < row.count; ++i) {
    const int column = row.columns[i];
    layer.fragments[column] = can_snap[i] != 0
                                  ? merger.fragment(layer.depths[column], packed[i], is_back[i] != 0, 65535)
                                  : describe_one(screen, merger, moved(first, column), layer.hit(column));
  }
}

/// ArrayWriter::place_on for faces that snap and have no blur, on vectors.
HWY_NOINLINE HWY_FLATTEN void write_faces(const Screen screen, const ArrayWriter writer, const Sample first,
                                          int width, int layer_index, const RowLayer& layer) {
  const RowFaces row(screen.batch.mesh, layer, width);
  const int length = row.padded_count & -vector_length;
  const Float2 origin = screen.position(first);
  Vec3Columns<float, tile_side> bary;
  float distances[tile_side];
  int can_snap[tile_side];
  for (int i = 0; i < length; ++i) {
    const ScreenTriangle triangle = row.triangle(screen, i);
    const Float2 position = stepped(origin, row.columns[i], 0);
    bary.set(i, barycentrics(screen, triangle, position));
    distances[i] = screen.in_square_ndc(-Outline(triangle).squared_distance(position));
    can_snap[i] = triangle.can_snap(screen) ? 1 : 0;
  }
  for (int i = 0; i < row.count; ++i) {
    const int column = row.columns[i];
    if (can_snap[i] != 0) {
      writer.store(screen, moved(first, column), layer_index, layer.hit(column), {bary[i], distances[i]});
    } else {
      write_one(screen, writer, moved(first, column), layer_index, layer.hit(column));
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

HWY_FLATTEN void resolve(const Screen screen, const FragmentMerger merger, const Sample first, int count,
                         std::span<RowLayer> layers) {
  for (RowLayer& layer : layers) {
    if (screen.batch.primitive == Primitive::triangles && !is_coloured_when_drawn(screen.batch.inspection)) {
      describe_faces(screen, merger, first, count, layer);
      continue;
    }
    for (int column = 0; column < count; ++column) {
      if (layer.primitives[column] != no_primitive)
        layer.fragments[column] = describe_one(screen, merger, moved(first, column), layer.hit(column));
    }
  }
  // With one layer and nothing to merge with, a hit is the fragment.
  if (screen.viewport.layers == 1 && merger.batch_index == 0 && !layers.empty()) {
    Fragment* fragments = merger.fragments + screen.offset(first);
    for (int column = 0; column < count; ++column)
      fragments[column] = layers[0].primitives[column] != no_primitive
                              ? layers[0].fragments[column]
                              : Fragment{std::numeric_limits<float>::infinity()};
    return;
  }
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
