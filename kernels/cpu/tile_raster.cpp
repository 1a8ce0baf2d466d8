#include "kernels/cpu/tile_raster.h"

#include <algorithm>
#include <limits>
#include <memory>

#include "kernels/cpu/face_setup.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/tile_raster.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A tile is stored in strips four pixels wide, so that a vector is a squarish block, as small triangles are.
constexpr int strip_width = 4;
using Floats = hn::CappedTag<float, size_t{strip_width} * strip_width>;
using Ints = hn::RebindToSigned<Floats>;

constexpr int tile_area = tile_side * tile_side;

HWY_INLINE int tile_offset(int column, int row) {
  return (column & -strip_width) * tile_side + row * strip_width + (column & (strip_width - 1));
}

/// A row of a tile, from its strips.
template <class T>
HWY_INLINE void copy_row(const T* strips, int row, T* values) {
  for (int column = 0; column < tile_side; column += strip_width)
    std::copy_n(strips + tile_offset(column, row), strip_width, values + column);
}

// A plane holds the hits so far at one sample of each pixel of a tile. No hit that lies beyond a pixel's
// limit can get in. `read_row` returns how many layers it filled.

struct NearestPlane {
  alignas(64) float limits[tile_area];
  alignas(64) uint32_t primitives[tile_area];

  explicit NearestPlane(int /*layers*/) {
    std::ranges::fill(limits, std::numeric_limits<float>::infinity());
    std::ranges::fill(primitives, no_primitive);
  }

  HWY_INLINE int read_row(int row, RowLayer* layers) const {
    copy_row(limits, row, layers->depths);
    copy_row(primitives, row, layers->primitives);
    return 1;
  }

  HWY_INLINE void offer(int at, Hit hit) {
    if (hit.depth > limits[at] || (hit.depth == limits[at] && hit.primitive > primitives[at])) return;
    limits[at] = hit.depth;
    primitives[at] = hit.primitive;
  }

  HWY_INLINE void offer(int at, hn::Mask<Floats> covered, hn::Vec<Floats> depth, uint32_t primitive) {
    const hn::RebindToUnsigned<Floats> ids;
    const auto limit = hn::Load(Floats(), limits + at);
    const auto stored = hn::Load(ids, primitives + at);
    const auto wins_tie = hn::RebindMask(Floats(), hn::Lt(hn::Set(ids, primitive), stored));
    const auto wins = hn::And(covered, hn::Or(hn::Lt(depth, limit), hn::And(hn::Eq(depth, limit), wins_tie)));
    hn::Store(hn::IfThenElse(wins, depth, limit), Floats(), limits + at);
    hn::Store(hn::IfThenElse(hn::RebindMask(ids, wins), hn::Set(ids, primitive), stored), ids,
              primitives + at);
  }
};

class LayeredPlane {
 public:
  /// The depth of a pixel's last layer, once all are in use.
  alignas(64) float limits[tile_area]{};

  explicit LayeredPlane(int layers)
      : layers_(layers),
        keys_(std::make_unique_for_overwrite<HitKey[]>(static_cast<size_t>(tile_area) * layers)) {
    std::ranges::fill(limits, std::numeric_limits<float>::infinity());
  }

  HWY_INLINE int read_row(int row, RowLayer* layers) const {
    uint8_t counts[tile_side];
    copy_row(counts_, row, counts);
    const int most = std::ranges::max(counts);
    for (int layer = 0; layer < most; ++layer) std::ranges::fill(layers[layer].primitives, no_primitive);
    for (int column = 0; column < tile_side; ++column) {
      for (int layer = 0; layer < counts[column]; ++layer) {
        const Hit hit = to_hit(keys_[tile_offset(column, row) * layers_ + layer]);
        layers[layer].depths[column] = hit.depth;
        layers[layer].primitives[column] = hit.primitive;
      }
    }
    return most;
  }

  HWY_INLINE void offer(int at, Hit hit) {
    const HitKey key = to_key(hit);
    HitKey* keys = &keys_[at * layers_];
    if (counts_[at] == layers_ && key > keys[layers_ - 1]) return;
    counts_[at] = static_cast<uint8_t>(smaller(counts_[at] + 1, layers_));
    int layer = counts_[at] - 1;
    for (; layer > 0 && keys[layer - 1] > key; --layer) keys[layer] = keys[layer - 1];
    keys[layer] = key;
    if (counts_[at] == layers_) limits[at] = to_hit(keys[layers_ - 1]).depth;
  }

  HWY_INLINE void offer(int at, hn::Mask<Floats> covered, hn::Vec<Floats> depth, uint32_t primitive) {
    alignas(64) float depths[strip_width * strip_width];
    hn::Store(depth, Floats(), depths);
    const auto may_win = hn::And(covered, hn::Le(depth, hn::Load(Floats(), limits + at)));
    for (uint64_t rest = hn::BitsFromMask(Floats(), may_win); rest != 0; rest &= rest - 1)
      offer(at + lowest_bit(rest), {depths[lowest_bit(rest)], primitive});
  }

 private:
  uint8_t counts_[tile_area]{};
  int layers_;
  std::unique_ptr<HitKey[]> keys_;
};

HWY_INLINE bool is_hidden(const Group& group, const float* limits) {
  const Floats floats;
  const int lanes = static_cast<int>(hn::Lanes(floats));
  for (int column = group.left & -strip_width; column < group.right; column += strip_width) {
    auto farthest = hn::Zero(floats);
    for (int at = tile_offset(column, group.top) & -lanes; at < tile_offset(column, group.bottom);
         at += lanes)
      farthest = hn::Max(farthest, hn::Load(floats, limits + at));
    if (!hn::AllTrue(floats, hn::Lt(farthest, hn::Set(floats, group.nearest)))) return false;
  }
  return true;
}

/// Calls `visit(offset, columns, rows)` for the vectors that hold `area`. Columns and rows count from its
/// corner, so they can be slightly negative; the other pixels of those vectors are visited too.
template <class Visit>
HWY_INLINE void for_each_vector(const PixelRect& tile, const PixelRect& area, Visit visit) {
  const Ints ints;
  const int lanes = static_cast<int>(hn::Lanes(ints));
  const int width = smaller(lanes, strip_width);
  const int height = lanes / width;
  const auto lane_columns = hn::And(hn::Iota(ints, 0), hn::Set(ints, strip_width - 1));
  const auto lane_rows = hn::ShiftRight<2>(hn::Iota(ints, 0));
  const int left = area.left - tile.left;
  const int top = area.top - tile.top;
  for (int column = left & -width; column < area.right - tile.left; column += width) {
    const auto columns = hn::Add(lane_columns, hn::Set(ints, column - left));
    for (int row = top & -height; row < area.bottom - tile.top; row += height) {
      visit(tile_offset(column, row), columns, hn::Add(lane_rows, hn::Set(ints, row - top)));
    }
  }
}

/// The distance along one axis from `from` to samples that lie `steps` pixels beyond `corner`.
HWY_INLINE hn::Vec<Floats> gaps(float corner, hn::Vec<Ints> steps, float from) {
  return hn::Sub(hn::Add(hn::Set(Floats(), corner), hn::ConvertTo(Floats(), steps)), hn::Set(Floats(), from));
}

template <class Plane>
HWY_INLINE void draw_snapped(const Screen& screen, const FaceSetup& setup, uint32_t face,
                             const PixelRect& tile, Plane& target) {
  const Floats floats;
  const Ints ints;
  const DepthPlane& plane = setup.plane;
  const auto nearest = hn::Set(floats, plane.nearest);
  const auto farthest = hn::Set(floats, plane.farthest);
  for_each_vector(tile, setup.area, [&](int offset, hn::Vec<Ints> columns, hn::Vec<Ints> rows) HWY_ATTR {
    const auto edge = [&](const EdgeSteps& steps) HWY_ATTR {
      return hn::Add(
          hn::Add(hn::Set(ints, steps.at_corner), hn::Mul(hn::Set(ints, steps.per_column), columns)),
          hn::Mul(hn::Set(ints, steps.per_row), rows));
    };
    const auto inside =
        hn::Gt(hn::Or3(edge(setup.coverage.first), edge(setup.coverage.second), edge(setup.coverage.third)),
               hn::Set(ints, -1));

    // DepthPlane::at, step for step.
    const auto on_row =
        hn::Add(hn::Set(floats, plane.at_origin),
                hn::Mul(hn::Set(floats, plane.slope.y), gaps(setup.corner.y, rows, plane.origin.y)));
    auto depth = hn::Add(
        on_row, hn::Mul(hn::Set(floats, plane.slope.x), gaps(setup.corner.x, columns, plane.origin.x)));
    if (screen.batch.projection.perspective_correct) depth = hn::Div(hn::Set(floats, 1), depth);
    depth = hn::IfThenElse(hn::Gt(depth, nearest), depth, nearest);
    depth = hn::IfThenElse(hn::Lt(depth, farthest), depth, farthest);

    const auto unclipped = hn::Ge(depth, hn::Set(floats, screen.batch.projection.near_plane));
    target.offer(offset, hn::And(hn::RebindMask(floats, inside), unclipped), depth, face);
  });
}

/// For faces that are not worth vectors. `depth_at` is negative where a sample is not covered.
template <class Plane, class DepthAt>
HWY_INLINE void draw_each_pixel(const Screen& screen, const PixelRect& tile, const PixelRect& area,
                                uint32_t face, Plane& plane, DepthAt depth_at) {
  for (int row = area.top; row < area.bottom; ++row) {
    for (int column = area.left; column < area.right; ++column) {
      const float depth = depth_at(column, row);
      if (screen.keeps(depth)) plane.offer(tile_offset(column - tile.left, row - tile.top), {depth, face});
    }
  }
}

template <class Plane>
HWY_NOINLINE void draw_wide(const Screen& screen, uint32_t face, const PixelRect& tile, Plane* planes) {
  const WideTriangle wide(screen, screen.batch.mesh.faces[face]);
  const PixelRect area = wide.bounds(screen).overlap(tile);
  if (area.empty() || wide.misses(screen, area)) return;
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    draw_each_pixel(screen, tile, area, face, planes[sample],
                    [&](int column, int row) { return wide.depth(screen, {column, row, sample}); });
  }
}

template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_blurred(const Screen& screen, const ScreenTriangle& triangle,
                                           uint32_t face, const PixelRect& tile, Plane* planes) {
  const BlurredTriangle blurred(screen, triangle);
  const PixelRect area = blurred.bounds(screen).overlap(tile);
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    const Coverage coverage = blurred.coverage(screen, {area.left, area.top, sample});
    draw_each_pixel(screen, tile, area, face, planes[sample], [&](int column, int row) {
      const Float2 position = screen.position({column, row, sample});
      const bool is_covered =
          coverage.covers(column - area.left, row - area.top) || blurred.is_near(screen, position);
      return is_covered ? blurred.depth().at(screen, position) : -1;
    });
  }
}

template <class Plane>
HWY_INLINE void draw_point(const Screen& screen, uint32_t point, const PixelRect& tile, Plane* planes) {
  const Floats floats;
  const Disc disc(screen, point);
  if (!screen.keeps(disc.depth)) return;
  const PixelRect area = disc.bounds(screen).overlap(tile);
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    const Float2 corner = screen.position({area.left, area.top, sample});
    for_each_vector(tile, area, [&](int offset, hn::Vec<Ints> columns, hn::Vec<Ints> rows) HWY_ATTR {
      // Disc::covers, step for step.
      const auto across = gaps(corner.x, columns, disc.centre.x);
      const auto down = gaps(corner.y, rows, disc.centre.y);
      const auto covered = hn::Lt(hn::Add(hn::Mul(across, across), hn::Mul(down, down)),
                                  hn::Set(floats, disc.radius * disc.radius));
      planes[sample].offer(offset, covered, hn::Set(floats, disc.depth), point);
    });
  }
}

template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_alone(const Screen& screen, uint32_t primitive, const PixelRect& tile,
                                         Plane* planes) {
  if (screen.batch.primitive == Primitive::points) {
    draw_point(screen, primitive, tile, planes);
    return;
  }
  const ScreenTriangle triangle = project_face(screen, screen.batch.mesh.faces[primitive]);
  if (!triangle.can_snap(screen)) {
    draw_wide(screen, primitive, tile, planes);
  } else if (screen.squared_blur > 0) {
    draw_blurred(screen, triangle, primitive, tile, planes);
  } else {
    for (int sample = 0; sample < screen.viewport.samples; ++sample) {
      const FaceSetup setup(screen, triangle, tile, sample, int64_t{});
      if (!setup.area.empty()) draw_snapped(screen, setup, primitive, tile, planes[sample]);
    }
  }
}

HWY_NOINLINE HWY_FLATTEN FaceSpan project_span(const Screen& HWY_RESTRICT screen, const uint32_t* faces) {
  return project_faces(screen, faces);
}

HWY_NOINLINE HWY_FLATTEN void set_up_span(const Screen& HWY_RESTRICT screen,
                                          const FaceSpan& HWY_RESTRICT span, const PixelRect tile, int sample,
                                          SetupSpan& HWY_RESTRICT setups) {
  for (int i = 0; i < span_length; ++i)
    setups.set(i, FaceSetup(screen, span.triangle(i), tile, sample, int{}));
}

/// All of the span's `faces` are valid, and the first `count` are drawn.
template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_span(const Screen& HWY_RESTRICT screen, const uint32_t* faces, int count,
                                        const PixelRect tile, Plane* planes) {
  const FaceSpan span = project_span(screen, faces);
  for (int i = 0; i < count; ++i) {
    if (span.is_small[i] == 0) draw_alone(screen, faces[i], tile, planes);
  }
  SetupSpan setups;
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    set_up_span(screen, span, tile, sample, setups);
    uint32_t drawn = 0;
    for (int i = 0; i < count; ++i)
      drawn |= static_cast<uint32_t>((setups.left[i] < setups.right[i]) & (setups.top[i] < setups.bottom[i]))
               << i;
    for (; drawn != 0; drawn &= drawn - 1)
      draw_snapped(screen, setups[lowest_bit(drawn)], faces[lowest_bit(drawn)], tile, planes[sample]);
  }
}

template <class Plane>
HWY_NOINLINE void draw_groups(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
                              std::span<Plane> planes) {
  const bool uses_spans = screen.batch.primitive == Primitive::triangles && screen.squared_blur == 0;
  uint32_t waiting[span_length + Group::size]{};
  int count = 0;
  for (const Group& group : groups) {
    bool is_seen = false;
    for (const Plane& plane : planes) is_seen = is_seen || !is_hidden(group, plane.limits);
    if (!is_seen) continue;
    for (uint32_t rest = group.mask; rest != 0; rest &= rest - 1)
      waiting[count++] = group.first + lowest_bit(rest);
    if (!uses_spans) {
      for (; count > 0; --count) draw_alone(screen, waiting[count - 1], tile, planes.data());
    } else if (count >= span_length) {
      draw_span(screen, waiting, span_length, tile, planes.data());
      std::copy_n(waiting + span_length, Group::size, waiting);
      count -= span_length;
    }
  }
  if (count == 0) return;
  std::fill(waiting + count, waiting + span_length, waiting[0]);
  draw_span(screen, waiting, count, tile, planes.data());
}

template <class Plane>
HWY_NOINLINE void draw_into(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
                            const Resolver& resolver) {
  const Viewport& viewport = screen.viewport;
  std::vector<Plane> planes;
  planes.reserve(viewport.samples);
  for (int sample = 0; sample < viewport.samples; ++sample) planes.emplace_back(viewport.layers);
  draw_groups<Plane>(screen, groups, tile, planes);

  std::vector<RowLayer> layers(viewport.layers);
  for (int sample = 0; sample < viewport.samples; ++sample) {
    for (int row = tile.top; row < tile.bottom; ++row) {
      const int filled = groups.empty() ? 0 : planes[sample].read_row(row - tile.top, layers.data());
      resolve_row(screen, resolver, {tile.left, row, sample}, tile.width(), std::span(layers).first(filled));
    }
  }
}

}  // namespace

void draw_tile(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
               const Resolver& resolver) {
  (screen.viewport.layers == 1 ? draw_into<NearestPlane> : draw_into<LayeredPlane>)(screen, groups, tile,
                                                                                    resolver);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(draw_tile);

void draw_tile(const Screen& screen, std::span<const Group> groups, const PixelRect& tile,
               const Resolver& resolver) {
  HWY_DYNAMIC_DISPATCH(draw_tile)(screen, groups, tile, resolver);
}

}  // namespace isolens::kernels::cpu
#endif
