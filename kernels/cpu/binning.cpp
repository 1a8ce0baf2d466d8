#include "kernels/cpu/binning.h"

#include "kernels/shared/point.h"
#include "kernels/shared/wide_triangle.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/binning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// The bounds of a group's primitives, from the corner of the viewport's rectangle. The compiler vectorises
/// the loops over them.
struct Boxes {
  alignas(64) int16_t left[Group::size], top[Group::size], right[Group::size], bottom[Group::size];
  /// The bits of a depth that is not negative.
  alignas(64) int32_t nearest[Group::size];

  /// `area` lies in the rectangle, unless it is empty.
  HWY_INLINE void set(int lane, const PixelRect& rect, const PixelRect& area, float depth) {
    const bool is_empty = (area.width() <= 0) | (area.height() <= 0);
    left[lane] = static_cast<int16_t>(is_empty ? INT16_MAX : area.left - rect.left);
    top[lane] = static_cast<int16_t>(is_empty ? INT16_MAX : area.top - rect.top);
    right[lane] = static_cast<int16_t>(is_empty ? 0 : area.right - rect.left);
    bottom[lane] = static_cast<int16_t>(is_empty ? 0 : area.bottom - rect.top);
    nearest[lane] = static_cast<int32_t>(bits_of(larger(depth, 0.0F)));
  }

  HWY_INLINE PixelRect area(int lane) const { return {left[lane], top[lane], right[lane], bottom[lane]}; }

  HWY_INLINE uint32_t touching(const PixelRect& tile) const {
    const hn::CappedTag<int16_t, Group::size> tag;
    const auto all = [&](int value) HWY_ATTR { return hn::Set(tag, static_cast<int16_t>(value)); };
    uint32_t mask = 0;
    for (size_t lane = 0; lane < Group::size; lane += hn::Lanes(tag)) {
      const auto across = hn::And(hn::Lt(hn::Load(tag, left + lane), all(tile.right)),
                                  hn::Gt(hn::Load(tag, right + lane), all(tile.left)));
      const auto down = hn::And(hn::Lt(hn::Load(tag, top + lane), all(tile.bottom)),
                                hn::Gt(hn::Load(tag, bottom + lane), all(tile.top)));
      mask |= static_cast<uint32_t>(hn::BitsFromMask(tag, hn::And(across, down))) << lane;
    }
    return mask;
  }

  HWY_INLINE PixelRect bounds(uint32_t mask) const {
    return {reduce<true>(left, mask), reduce<true>(top, mask), reduce<false>(right, mask),
            reduce<false>(bottom, mask)};
  }

  /// The least or the greatest of the values in `mask`, none of which is negative.
  template <bool FindsLeast, class T>
  HWY_INLINE static T reduce(const T* values, uint32_t mask) {
    const hn::CappedTag<T, Group::size> tag;
    auto best = hn::Set(tag, FindsLeast ? hwy::LimitsMax<T>() : 0);
    for (size_t lane = 0; lane < Group::size; lane += hn::Lanes(tag)) {
      uint8_t bytes[8]{};
      for (size_t byte = 0; byte < 4; ++byte) bytes[byte] = static_cast<uint8_t>(mask >> lane >> 8 * byte);
      const auto own = hn::IfThenElse(hn::LoadMaskBits(tag, bytes), hn::Load(tag, values + lane), best);
      best = FindsLeast ? hn::Min(best, own) : hn::Max(best, own);
    }
    return FindsLeast ? hn::ReduceMin(tag, best) : hn::ReduceMax(tag, best);
  }
};

HWY_NOINLINE PixelRect wide_bounds(const Screen& screen, const Face& face) {
  return is_out_of_view(screen, face) ? PixelRect{} : WideTriangle(screen, face).bounds(screen);
}

class FaceBounder {
 public:
  explicit FaceBounder(const Screen& screen) : depth_share_(nearest_share(screen)) {
    if (screen.viewport.samples > 1) margin_ = 1;
    if (screen.squared_blur == 0) return;
    margin_ += 1 + static_cast<int>(smaller(screen.blur_reach + 0.25F, 4 * guard_band));
  }

  HWY_INLINE void operator()(const Screen& screen, const BinnedVertex* vertices, const Face* faces, int count,
                             Boxes& boxes) const {
    BinnedVertex a[Group::size];
    BinnedVertex b[Group::size];
    BinnedVertex c[Group::size];
    for (int lane = 0; lane < Group::size; ++lane) {
      const Face& face = faces[smaller(lane, count - 1)];
      a[lane] = vertices[face.x];
      b[lane] = vertices[face.y];
      c[lane] = vertices[face.z];
    }
    const PixelRect rect = screen.viewport.rect;
    uint32_t greatest = 0;
    for (int lane = 0; lane < Group::size; ++lane) {
      const Vec3<uint32_t> pixels{a[lane].pixel, b[lane].pixel, c[lane].pixel};
      const Int3 columns =
          convert<int>(Vec3<uint32_t>{pixels.x & 0xffffU, pixels.y & 0xffffU, pixels.z & 0xffffU});
      const Int3 rows = convert<int>(Vec3<uint32_t>{pixels.x >> 16, pixels.y >> 16, pixels.z >> 16});
      // By the top-left rule, a centre that lies on a face's last column or row is not covered.
      const int before = BinnedVertex::bias + margin_;
      const int after = BinnedVertex::bias - margin_;
      boxes.set(lane, rect,
                rect.overlap({smallest(columns) - before, smallest(rows) - before, largest(columns) - after,
                              largest(rows) - after}),
                smallest(Float3{a[lane].depth, b[lane].depth, c[lane].depth}) * depth_share_);
      greatest = larger(greatest, largest(pixels));
    }
    if (greatest != BinnedVertex::cannot_snap) return;
    for (int lane = 0; lane < count; ++lane) {
      if (largest(Vec3<uint32_t>{a[lane].pixel, b[lane].pixel, c[lane].pixel}) == BinnedVertex::cannot_snap)
        boxes.set(lane, rect, wide_bounds(screen, faces[lane]), 0);
    }
  }

 private:
  /// In pixels.
  int margin_ = 0;
  float depth_share_;
};

/// The tiles that hold an area which is not empty.
HWY_INLINE PixelRect tiles_of(const PixelRect& area) {
  return {area.left / tile_side, area.top / tile_side, (area.right - 1) / tile_side + 1,
          (area.bottom - 1) / tile_side + 1};
}

HWY_INLINE void bin_group(const Boxes& boxes, uint32_t first, uint32_t lanes, const PixelRect& tiles,
                          int columns, Bins& bins) {
  for (int row = tiles.top; row < tiles.bottom; ++row) {
    for (int column = tiles.left; column < tiles.right; ++column) {
      const PixelRect tile{column * tile_side, row * tile_side, (column + 1) * tile_side,
                           (row + 1) * tile_side};
      const uint32_t mask = lanes & boxes.touching(tile);
      if (mask == 0) continue;
      const PixelRect area = boxes.bounds(mask).overlap(tile);
      bins[row * columns + column].push_back(
          {first, mask, float_from_bits(Boxes::reduce<true>(boxes.nearest, mask)),
           static_cast<uint8_t>(area.left - tile.left), static_cast<uint8_t>(area.top - tile.top),
           static_cast<uint8_t>(area.right - tile.left), static_cast<uint8_t>(area.bottom - tile.top)});
    }
  }
}

}  // namespace

// A screen is passed by value where that tells the compiler that no store can change it.

void place_vertices(const Screen screen, size_t first, size_t end, BinnedVertex* HWY_RESTRICT vertices) {
  const Float3* HWY_RESTRICT positions = screen.batch.mesh.positions;
  for (size_t vertex = first; vertex < end; ++vertex) {
    const ScreenVertex projected = screen.project(positions[vertex]);
    const Int2 snapped = screen.snap(projected);
    const auto pixel = [](int place) {
      return static_cast<uint32_t>(((place + subpixels - 1) >> subpixel_bits) + BinnedVertex::bias);
    };
    vertices[vertex].pixel =
        screen.can_snap(projected) ? pixel(snapped.x) | pixel(snapped.y) << 16 : BinnedVertex::cannot_snap;
    vertices[vertex].depth = projected.z;
  }
}

HWY_FLATTEN void bin_primitives(const Screen screen, const BinnedVertex* vertices, uint32_t first,
                                uint32_t end, Bins& bins) {
  constexpr size_t most_shared_tiles = 64;
  const PixelRect rect = screen.viewport.rect;
  const int columns = TileGrid{rect}.columns();
  const FaceBounder bound_faces(screen);
  Boxes boxes{};
  for (; first < end; first += Group::size) {
    const auto count = static_cast<int>(smaller<uint32_t>(end - first, Group::size));
    if (screen.batch.primitive == Primitive::triangles) {
      bound_faces(screen, vertices, screen.batch.mesh.faces + first, count, boxes);
    } else {
      for (int lane = 0; lane < count; ++lane) {
        const Disc disc(screen, first + lane);
        boxes.set(lane, rect, disc.bounds(screen), disc.depth);
      }
    }
    uint32_t lanes = boxes.touching({0, 0, rect.width(), rect.height()}) & ~0U >> (Group::size - count);
    while (lanes != 0) {
      // Primitives that lie far apart are binned one by one.
      const PixelRect tiles = tiles_of(boxes.bounds(lanes));
      const bool are_close = tiles.area() <= most_shared_tiles;
      const uint32_t taken = are_close ? lanes : 1U << lowest_bit(lanes);
      bin_group(boxes, first, taken, are_close ? tiles : tiles_of(boxes.area(lowest_bit(lanes))), columns,
                bins);
      lanes ^= taken;
    }
  }
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(place_vertices);
HWY_EXPORT(bin_primitives);

void place_vertices(const Screen& screen, size_t first, size_t end, BinnedVertex* vertices) {
  HWY_DYNAMIC_DISPATCH(place_vertices)(screen, first, end, vertices);
}

void bin_primitives(const Screen& screen, const BinnedVertex* vertices, uint32_t first, uint32_t end,
                    Bins& bins) {
  HWY_DYNAMIC_DISPATCH(bin_primitives)(screen, vertices, first, end, bins);
}

}  // namespace isolens::kernels::cpu
#endif
