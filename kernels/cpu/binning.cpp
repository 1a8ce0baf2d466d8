#include "kernels/cpu/binning.h"

#include <algorithm>

#include "kernels/shared/raster/point.h"
#include "kernels/shared/raster/wide_triangle.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/binning.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/simd/boxes.h"

HWY_BEFORE_NAMESPACE();
namespace isolens::kernels::cpu::HWY_NAMESPACE {
namespace {

HWY_NOINLINE PixelRect wide_bounds(const Screen& screen, const Face& face) {
  return is_out_of_view(screen, face) ? PixelRect{} : WideTriangle(screen, face).bounds(screen);
}

/// How many pixels beyond its vertices a face may reach.
HWY_INLINE uint16_t face_margin(const Screen& screen) {
  const int for_samples = screen.viewport.samples > 1 ? 1 : 0;
  const int for_blur =
      screen.squared_blur == 0 ? 0 : 1 + static_cast<int>(smaller(screen.blur_reach + 0.25F, 3 * guard_band));
  return static_cast<uint16_t>(for_samples + for_blur);
}

/// Bounds the faces of a whole group. By the top-left rule, a centre that lies on a face's last column or row
/// is not covered.
HWY_INLINE void bound_faces(const Screen& screen, const BinnedVertex* vertices, const Face* faces,
                            uint16_t margin, Boxes& boxes) {
  alignas(64) BinnedVertex corners[3][Group::size];
  for (int lane = 0; lane < Group::size; ++lane) {
    corners[0][lane] = vertices[faces[lane].x];
    corners[1][lane] = vertices[faces[lane].y];
    corners[2][lane] = vertices[faces[lane].z];
  }
  const auto rect = hn::BitCast(Sides(), hn::Set(Words(), to_box(screen.viewport.rect)));
  auto greatest = hn::Zero(Sides());
  for (int lane = 0; lane < Group::size; lane += words_per_vector) {
    const auto corner = [&](auto tag, int index) HWY_ATTR { return load_as(tag, corners[index] + lane); };
    const auto least = [&](auto tag) HWY_ATTR {
      return hn::Min(corner(tag, 0), hn::Min(corner(tag, 1), corner(tag, 2)));
    };
    const auto high = hn::Max(corner(Sides(), 0), hn::Max(corner(Sides(), 1), corner(Sides(), 2)));
    greatest = hn::Max(greatest, high);
    const auto tight = hn::InterleaveEven(Halves(), hn::BitCast(Halves(), least(Sides())),
                                          hn::BitCast(Halves(), hn::Not(high)));
    const auto box = hn::Max(hn::SaturatedSub(hn::BitCast(Sides(), tight), hn::Set(Sides(), margin)), rect);
    // A side and the complement of the opposite one reach the greatest number when nothing lies between them.
    const auto opposite = hn::BitCast(Sides(), hn::Reverse2(Halves(), hn::BitCast(Halves(), box)));
    const auto room = hn::Not(hn::SaturatedAdd(box, opposite));
    const auto lacks_room = hn::BitCast(Words(), hn::SaturatedSub(hn::Set(Sides(), 1), room));
    hn::Store(hn::IfThenElse(hn::Eq(lacks_room, hn::Zero(Words())), hn::BitCast(Words(), box),
                             hn::Set(Words(), no_box)),
              Words(), boxes.boxes + lane);
    hn::Store(hn::BitCast(Words(), least(Halves())), Words(), boxes.nearest + lane);
  }
  if (hn::AllFalse(Halves(),
                   hn::Eq(hn::BitCast(Halves(), greatest), hn::Set(Halves(), BinnedVertex::cannot_snap))))
    return;
  for (int lane = 0; lane < Group::size; ++lane) {
    if (largest(Vec3<uint32_t>{corners[0][lane].pixel, corners[1][lane].pixel, corners[2][lane].pixel}) ==
        BinnedVertex::cannot_snap)
      boxes.set(lane, wide_bounds(screen, faces[lane]), 0);
  }
}

HWY_INLINE void add_group(Bins& bins, int tile, const Group& group) { bins[tile].push_back(group); }
HWY_INLINE void add_group(std::vector<TiledGroup>& list, int tile, const Group& group) {
  list.push_back({tile, group});
}

/// `select(tile)` gives the primitives that touch a tile.
template <class Groups, class Select>
HWY_INLINE void add_to_bins(const PixelRect& rect, const PixelRect& tiles, uint32_t first, Groups& bins,
                            Select select) {
  for_each_tile(rect, tiles, [&](int index, const PixelRect& tile) HWY_ATTR {
    const Selection selection = select(tile);
    if (selection.mask == 0) return;
    add_group(
        bins, index,
        group_within(tile, to_area(selection.box).overlap(tile), first, selection.mask, selection.nearest));
  });
}

template <class Groups>
HWY_INLINE void bin_group(const Boxes& boxes, const PixelRect& rect, uint32_t first, Groups& bins) {
  // Over more tiles than this, testing the whole group against each costs more than binning one by one.
  constexpr size_t most_shared_tiles = 64;
  const uint64_t bounds = boxes.bounds();
  if (bounds == no_box) return;
  if (const PixelRect tiles = tiles_of(to_area(bounds), rect); tiles.area() <= most_shared_tiles) {
    add_to_bins(rect, tiles, first, bins,
                [&](const PixelRect& tile) HWY_ATTR { return boxes.touching(tile); });
    return;
  }
  // Primitives that lie far apart are binned one by one.
  for (int lane = 0; lane < Group::size; ++lane) {
    if (boxes.boxes[lane] == no_box) continue;
    add_to_bins(rect, tiles_of(to_area(boxes.boxes[lane]), rect), first, bins,
                [&](const PixelRect& /*tile*/) HWY_ATTR { return boxes.alone(lane); });
  }
}

template <class Groups>
HWY_INLINE void bin_range(const Screen& screen, const BinnedVertex* vertices, uint32_t first, uint32_t end,
                          Groups& bins) {
  const uint16_t margin = face_margin(screen);
  Boxes boxes{};
  Face padded[Group::size]{};
  for (; first < end; first += Group::size) {
    const auto count = static_cast<int>(smaller<uint32_t>(end - first, Group::size));
    if (screen.batch.primitive == Primitive::triangles) {
      const Face* faces = screen.batch.mesh.faces + first;
      if (count < Group::size) {
        for (int lane = 0; lane < Group::size; ++lane) padded[lane] = faces[smaller(lane, count - 1)];
        faces = padded;
      }
      bound_faces(screen, vertices, faces, margin, boxes);
    } else {
      for (int lane = 0; lane < count; ++lane) {
        const Disc disc(screen, first + lane);
        boxes.set(lane, disc.bounds(screen), disc.depth);
      }
    }
    std::fill(boxes.boxes + count, boxes.boxes + Group::size, no_box);
    bin_group(boxes, screen.viewport.rect, first, bins);
  }
}

}  // namespace

// A screen is passed by value where that tells the compiler that no store can change it.

void place_vertices(const Screen screen, size_t first, size_t end, BinnedVertex* HWY_RESTRICT vertices) {
  const Float3* HWY_RESTRICT positions = screen.batch.mesh.positions;
  const float depth_share = nearest_share(screen);
  for (size_t vertex = first; vertex < end; ++vertex) {
    const ScreenVertex projected = screen.project(positions[vertex]);
    const Int2 snapped = screen.snap(projected);
    const auto pixel = [](int place) {
      return static_cast<uint32_t>(((place + subpixels - 1) >> subpixel_bits) + BinnedVertex::bias);
    };
    vertices[vertex].pixel =
        screen.can_snap(projected) ? pixel(snapped.x) | pixel(snapped.y) << 16 : BinnedVertex::cannot_snap;
    vertices[vertex].nearest = larger(projected.z * depth_share, 0.0F);
  }
}

HWY_FLATTEN void bin_primitives(const Screen screen, const BinnedVertex* vertices, uint32_t first,
                                uint32_t end, Bins& bins) {
  bin_range(screen, vertices, first, end, bins);
}

HWY_FLATTEN void list_primitives(const Screen screen, const BinnedVertex* vertices, uint32_t first,
                                 uint32_t end, std::vector<TiledGroup>& list) {
  bin_range(screen, vertices, first, end, list);
}

}  // namespace isolens::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isolens::kernels::cpu {

HWY_EXPORT(place_vertices);
HWY_EXPORT(bin_primitives);
HWY_EXPORT(list_primitives);

void list_primitives(const Screen& screen, const BinnedVertex* vertices, uint32_t first, uint32_t end,
                     std::vector<TiledGroup>& list) {
  HWY_DYNAMIC_DISPATCH(list_primitives)(screen, vertices, first, end, list);
}

void place_vertices(const Screen& screen, size_t first, size_t end, BinnedVertex* vertices) {
  HWY_DYNAMIC_DISPATCH(place_vertices)(screen, first, end, vertices);
}

void bin_primitives(const Screen& screen, const BinnedVertex* vertices, uint32_t first, uint32_t end,
                    Bins& bins) {
  HWY_DYNAMIC_DISPATCH(bin_primitives)(screen, vertices, first, end, bins);
}

}  // namespace isolens::kernels::cpu
#endif
