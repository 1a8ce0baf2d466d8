#include "kernels/cpu/tile_raster.h"

#include <algorithm>
#include <limits>
#include <memory>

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

// A plane holds the hits so far at one sample of each pixel of a tile. Primitives come in ascending order, so
// the earlier one keeps a tie.

struct NearestPlane {
  alignas(64) float depths[tile_area];
  alignas(64) int32_t primitives[tile_area];

  explicit NearestPlane(int /*layers*/) {
    std::ranges::fill(depths, std::numeric_limits<float>::infinity());
    std::ranges::fill(primitives, -1);
  }

  static HWY_INLINE int layers() { return 1; }
  HWY_INLINE Hit hit(int at, int /*layer*/) const {
    return {depths[at], static_cast<uint32_t>(primitives[at])};
  }

  HWY_INLINE void offer(int at, Hit hit) {
    if (hit.depth >= depths[at]) return;
    depths[at] = hit.depth;
    primitives[at] = static_cast<int32_t>(hit.primitive);
  }

  HWY_INLINE void offer(int at, hn::Mask<Floats> covered, hn::Vec<Floats> depth, uint32_t primitive) {
    const auto stored = hn::Load(Floats(), depths + at);
    const auto wins = hn::And(covered, hn::Lt(depth, stored));
    hn::Store(hn::IfThenElse(wins, depth, stored), Floats(), depths + at);
    hn::Store(hn::IfThenElse(hn::RebindMask(Ints(), wins), hn::Set(Ints(), static_cast<int32_t>(primitive)),
                             hn::Load(Ints(), primitives + at)),
              Ints(), primitives + at);
  }
};

class LayeredPlane {
 public:
  explicit LayeredPlane(int layers)
      : layers_(layers),
        hits_(std::make_unique_for_overwrite<Hit[]>(static_cast<size_t>(tile_area) * layers)) {
    std::ranges::fill(limits_, std::numeric_limits<float>::infinity());
  }

  HWY_INLINE int layers() const { return layers_; }
  HWY_INLINE Hit hit(int at, int layer) const {
    return layer < counts_[at] ? hits_[at * layers_ + layer] : Hit{0, no_primitive};
  }

  HWY_INLINE void offer(int at, Hit hit) {
    if (hit.depth >= limits_[at]) return;
    Hit* hits = &hits_[at * layers_];
    counts_[at] = static_cast<uint8_t>(smaller(counts_[at] + 1, layers_));
    int layer = counts_[at] - 1;
    for (; layer > 0 && hits[layer - 1].depth > hit.depth; --layer) hits[layer] = hits[layer - 1];
    hits[layer] = hit;
    if (counts_[at] == layers_) limits_[at] = hits[layers_ - 1].depth;
  }

  HWY_INLINE void offer(int at, hn::Mask<Floats> covered, hn::Vec<Floats> depth, uint32_t primitive) {
    alignas(64) float depths[strip_width * strip_width];
    uint8_t wins[8]{};
    hn::Store(depth, Floats(), depths);
    hn::StoreMaskBits(Floats(), hn::And(covered, hn::Lt(depth, hn::Load(Floats(), limits_ + at))), wins);
    for (uint32_t rest = wins[0] | wins[1] << 8; rest != 0; rest &= rest - 1) {
      offer(at + lowest_bit(rest), {depths[lowest_bit(rest)], primitive});
    }
  }

 private:
  /// The depth of a pixel's last layer, once all are in use.
  alignas(64) float limits_[tile_area]{};
  uint8_t counts_[tile_area]{};
  int layers_;
  std::unique_ptr<Hit[]> hits_;
};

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
HWY_INLINE void draw_snapped(const Screen& screen, const ScreenTriangle& triangle, uint32_t face,
                             const PixelRect& tile, Plane* planes) {
  const Floats floats;
  const Ints ints;
  const SnappedTriangle snapped(screen, triangle);
  const DepthPlane plane(screen, triangle);
  const auto nearest = hn::Set(floats, plane.nearest);
  const auto farthest = hn::Set(floats, plane.farthest);
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    const PixelRect area = snapped.bounds(screen, sample).overlap(tile);
    if (area.empty()) continue;
    const Coverage coverage = snapped.coverage(screen, {area.left, area.top, sample});
    const Float2 corner = screen.position({area.left, area.top, sample});
    for_each_vector(tile, area, [&](int offset, hn::Vec<Ints> columns, hn::Vec<Ints> rows) HWY_ATTR {
      const auto edge = [&](const EdgeSteps& steps) HWY_ATTR {
        return hn::Add(
            hn::Add(hn::Set(ints, steps.at_corner), hn::Mul(hn::Set(ints, steps.per_column), columns)),
            hn::Mul(hn::Set(ints, steps.per_row), rows));
      };
      const auto inside = hn::Gt(hn::Or3(edge(coverage.first), edge(coverage.second), edge(coverage.third)),
                                 hn::Set(ints, -1));

      // DepthPlane::at, step for step.
      const auto on_row =
          hn::Add(hn::Set(floats, plane.at_origin),
                  hn::Mul(hn::Set(floats, plane.slope.y), gaps(corner.y, rows, plane.origin.y)));
      auto depth =
          hn::Add(on_row, hn::Mul(hn::Set(floats, plane.slope.x), gaps(corner.x, columns, plane.origin.x)));
      if (plane.is_inverse) depth = hn::Div(hn::Set(floats, 1), depth);
      depth = hn::IfThenElse(hn::Gt(depth, nearest), depth, nearest);
      depth = hn::IfThenElse(hn::Lt(depth, farthest), depth, farthest);

      const auto unclipped = hn::Ge(depth, hn::Set(floats, screen.batch.projection.near_plane));
      planes[sample].offer(offset, hn::And(hn::RebindMask(floats, inside), unclipped), depth, face);
    });
  }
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
      return is_covered ? blurred.depth(screen, position) : -1;
    });
  }
}

template <class Plane>
HWY_INLINE void draw_point(const Screen& screen, uint32_t point, const PixelRect& tile, Plane* planes) {
  const Floats floats;
  const Disc disc(screen, point);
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

HWY_INLINE PixelRect face_bounds(const Screen& screen, const ScreenVertex* projected, const Face& face) {
  const ScreenTriangle triangle = LookUpProjected{projected}(screen, face);
  if (triangle.can_snap(screen)) {
    if (screen.squared_blur > 0) return BlurredTriangle(screen, triangle).bounds(screen);
    const SnappedTriangle snapped(screen, triangle);
    return snapped.is_drawn() ? snapped.bounds(screen) : PixelRect{};
  }
  return is_out_of_view(screen, face) ? PixelRect{} : WideTriangle(screen, face).bounds(screen);
}

template <class Plane, class Resolve>
HWY_NOINLINE HWY_FLATTEN void resolve_tile(const Screen& screen, const ScreenVertex* projected,
                                           const PixelRect& tile, const Plane* planes, Resolve resolve) {
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    for (int row = tile.top; row < tile.bottom; ++row) {
      for (int column = tile.left; column < tile.right; ++column) {
        const Plane& plane = planes[sample];
        const int offset = tile_offset(column - tile.left, row - tile.top);
        resolve(screen, LookUpProjected{projected}, {column, row, sample}, plane.layers(),
                [&](int layer) HWY_ATTR { return plane.hit(offset, layer); });
      }
    }
  }
}

template <class Plane>
HWY_NOINLINE HWY_FLATTEN void draw_into(const Screen screen, const ScreenVertex* projected,
                                        std::span<const Bins> runs, int tile_index,
                                        const Resolver& resolver) {
  const PixelRect tile = TileGrid{screen.viewport.rect}.tile(tile_index);
  std::vector<Plane> planes;
  planes.reserve(screen.viewport.samples);
  for (int sample = 0; sample < screen.viewport.samples; ++sample)
    planes.emplace_back(screen.viewport.layers);
  for (const Bins& bins : runs) {
    for (const uint32_t primitive : bins[tile_index]) {
      if (screen.batch.primitive == Primitive::points) {
        draw_point(screen, primitive, tile, planes.data());
        continue;
      }
      const ScreenTriangle triangle = LookUpProjected{projected}(screen, screen.batch.mesh.faces[primitive]);
      if (!triangle.can_snap(screen)) {
        draw_wide(screen, primitive, tile, planes.data());
      } else if (screen.squared_blur > 0) {
        draw_blurred(screen, triangle, primitive, tile, planes.data());
      } else {
        draw_snapped(screen, triangle, primitive, tile, planes.data());
      }
    }
  }
  std::visit([&](auto resolve) { resolve_tile(screen, projected, tile, planes.data(), resolve); }, resolver);
}

}  // namespace

// A screen is passed by value where that tells the compiler that no store can change it.

void project_vertices(const Screen screen, size_t first, size_t end, ScreenVertex* HWY_RESTRICT projected) {
  const Float3* HWY_RESTRICT positions = screen.batch.mesh.positions;
  for (size_t vertex = first; vertex < end; ++vertex) projected[vertex] = screen.project(positions[vertex]);
}

HWY_FLATTEN void bin_primitives(const Screen screen, const ScreenVertex* projected, uint32_t first,
                                uint32_t end, Bins& bins) {
  const PixelRect rect = screen.viewport.rect;
  const int columns = TileGrid{rect}.columns();
  for (uint32_t primitive = first; primitive < end; ++primitive) {
    const PixelRect area = screen.batch.primitive == Primitive::points
                               ? Disc(screen, primitive).bounds(screen)
                               : face_bounds(screen, projected, screen.batch.mesh.faces[primitive]);
    if (area.empty()) continue;
    for (int row = (area.top - rect.top) / tile_side; row * tile_side < area.bottom - rect.top; ++row) {
      for (int column = (area.left - rect.left) / tile_side; column * tile_side < area.right - rect.left;
           ++column) {
        bins[row * columns + column].push_back(primitive);
      }
    }
  }
}

void draw_tile(const Screen& screen, const ScreenVertex* projected, std::span<const Bins> runs, int tile,
               const Resolver& resolver) {
  (screen.viewport.layers == 1 ? draw_into<NearestPlane> : draw_into<LayeredPlane>)(screen, projected, runs,
                                                                                    tile, resolver);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(project_vertices);
HWY_EXPORT(bin_primitives);
HWY_EXPORT(draw_tile);

void project_vertices(const Screen& screen, size_t first, size_t end, ScreenVertex* projected) {
  HWY_DYNAMIC_DISPATCH(project_vertices)(screen, first, end, projected);
}

void bin_primitives(const Screen& screen, const ScreenVertex* projected, uint32_t first, uint32_t end,
                    Bins& bins) {
  HWY_DYNAMIC_DISPATCH(bin_primitives)(screen, projected, first, end, bins);
}

void draw_tile(const Screen& screen, const ScreenVertex* projected, std::span<const Bins> runs, int tile,
               const Resolver& resolver) {
  HWY_DYNAMIC_DISPATCH(draw_tile)(screen, projected, runs, tile, resolver);
}

}  // namespace isolens::kernels::cpu
#endif
