// Coverage and depth. A thread draws a small face, a warp one within a tile, and many warps a larger one.
#include "kernels/cuda/raster_kernels.h"
#include "kernels/cuda/warp.cuh"

namespace isolens::kernels::cuda {
namespace {

constexpr int threads_per_block = 128;
constexpr int warps_per_block = threads_per_block / warp_size;
/// A square of samples whose coverage fits one 64-bit mask.
constexpr int patch_side = 8;
constexpr int small_extent = 2 * patch_side * subpixels - 1;
constexpr int warps_per_deferred = 8;
constexpr int warps_per_large_face = 128;

/// The kernel for small faces, where the time goes, is compiled for each of these.
enum class Case : uint8_t { one_sample_one_layer, one_layer, layered, blurred };

/// Each exchange leaves the lesser key in a layer and carries the greater one on, so the layers end up
/// sorted. A layer's key only ever falls, so one that reads as nearer, however stale the reading, can be
/// passed over.
__device__ __forceinline__ void insert(HitKey* keys, int layers, HitKey key) {
  if (keys[layers - 1] < key) return;
  int layer = 0;
  for (int left = layers - 1; left > 0;) {
    const int half = left / 2;
    const bool is_behind = keys[layer + half] < key;
    layer += is_behind ? half + 1 : 0;
    left = is_behind ? left - half - 1 : half;
  }
  for (; layer < layers && key != no_hit; ++layer) key = larger(atomicMin(keys + layer, key), key);
}

template <bool MayBeLayered = true>
__device__ __forceinline__ void record(const RasterWork& work, size_t offset, float depth,
                                       uint32_t primitive) {
  if (!work.screen.keeps(depth)) return;
  // Adding zero clears the sign of -0.
  const HitKey key = HitKey{bits_of(depth + 0.0F)} << 32 | primitive;
  const int layers = work.screen.viewport.layers;
  if (MayBeLayered && layers > 1) {
    insert(work.keys + offset * layers, layers, key);
  } else {
    atomicMin(work.keys + offset, key);
  }
}

/// Bit column + 8 * row, for the patch that lies (left, top) from the coverage's corner.
__device__ __forceinline__ uint64_t patch_mask(const Coverage& coverage, int left, int top, int rows) {
  uint64_t outside = ~uint64_t{0};
  for (int row = top + rows - 1; row >= top; --row) {
    uint32_t signs = 0;
#pragma unroll
    for (int column = left + patch_side - 1; column >= left; --column) {
      signs = __funnelshift_l(
          coverage.first.at(column, row) | coverage.second.at(column, row) | coverage.third.at(column, row),
          signs, 1);
    }
    outside = outside << patch_side | signs;
  }
  return ~outside;
}

/// Coverage first and depth afterwards: lanes then spend the costly steps on covered samples alone.
template <Case Kind>
__device__ __forceinline__ void draw_small(const RasterWork& work, const ScreenTriangle& triangle,
                                           const SnappedTriangle& snapped, uint32_t face) {
  const Screen& screen = work.screen;
  const DepthPlane plane(screen, triangle);
  const int stride = screen.viewport.rect.width();
  for (int sample = 0; sample < (Kind == Case::one_sample_one_layer ? 1 : screen.viewport.samples);
       ++sample) {
    const PixelRect area = snapped.bounds(screen, sample);
    if (area.empty()) continue;
    const Sample corner{area.left, area.top, sample};
    const Coverage coverage = snapped.coverage<int>(screen, corner);
    const Float2 position = screen.position(corner);
    const size_t offset = screen.offset(corner);
    for (int top = 0; top < area.height(); top += patch_side) {
      for (int left = 0; left < area.width(); left += patch_side) {
        const uint64_t columns =
            ((1U << smaller(area.width() - left, patch_side)) - 1) * 0x0101010101010101ULL;
        uint64_t covered =
            columns & patch_mask(coverage, left, top, smaller(area.height() - top, patch_side));
        for (; covered != 0; covered &= covered - 1) {
          const int bit = lowest_bit(covered);
          const int column = left + (bit & (patch_side - 1));
          const int row = top + (bit >> 3);
          const float depth =
              plane.at({position.x + static_cast<float>(column), position.y + static_cast<float>(row)});
          record<Kind == Case::layered>(work, offset + (row * stride + column), depth, face);
        }
      }
    }
  }
}

/// Like draw_small, a row at a time. False when the face is left for a warp.
__device__ __forceinline__ bool draw_blurred_if_small(const RasterWork& work, const ScreenTriangle& triangle,
                                                      uint32_t face) {
  const Screen& screen = work.screen;
  const BlurredTriangle blurred(screen, triangle);
  const PixelRect area = blurred.bounds(screen);
  if (area.empty()) return true;
  if (larger(area.width(), area.height()) > 2 * patch_side) return false;
  for (int index = 0; index < screen.viewport.samples; ++index) {
    const Coverage coverage = blurred.coverage(screen, {area.left, area.top, index});
    for (int row = area.top; row < area.bottom; ++row) {
      uint32_t covered = 0;
      for (int column = 0; column < area.width(); ++column) {
        const bool is_near = blurred.is_near(screen, screen.position({area.left + column, row, index}));
        covered |= is_near | coverage.covers(column, row - area.top) ? 1U << column : 0;
      }
      for (; covered != 0; covered &= covered - 1) {
        const Sample sample{area.left + lowest_bit(covered), row, index};
        record(work, screen.offset(sample), blurred.depth(screen, screen.position(sample)), face);
      }
    }
  }
  return true;
}

/// False when the face is left for a warp.
template <Case Kind>
__device__ __forceinline__ bool draw_if_small(const RasterWork& work, uint32_t face) {
  const Screen& screen = work.screen;
  const Face vertices = screen.batch.mesh.faces[face];
  const ScreenTriangle triangle = ProjectAgain()(screen, vertices);
  if (!triangle.can_snap(screen)) return is_out_of_view(screen, vertices);
  if (Kind == Case::blurred) return draw_blurred_if_small(work, triangle, face);
  const SnappedTriangle snapped(screen, triangle);
  if (!snapped.is_drawn() || snapped.bounds(screen).empty()) return true;
  if (snapped.extent() > small_extent) return false;
  draw_small<Kind>(work, triangle, snapped, face);
  return true;
}

template <Case Kind>
__global__ void __launch_bounds__(threads_per_block, Kind == Case::blurred ? 5 : 8)
    draw_small_faces(const __grid_constant__ RasterWork work) {
  const uint32_t end = work.screen.end_primitive();
  for (uint32_t first = work.screen.batch.range.first + warp_in_grid() * warp_size; first < end;
       first += warps_in_grid() * warp_size) {
    const uint32_t face = first + lane_index();
    const uint32_t deferred = __ballot_sync(all_lanes, face < end && !draw_if_small<Kind>(work, face));
    if (deferred != 0 && lane_index() == 0)
      work.deferred[atomicAdd(&work.counters->deferred, 1)] = {first, deferred};
  }
}

/// One of `count` warps that share a face's tiles.
struct Share {
  int index, count;
};

template <class Visit>
__device__ __forceinline__ void for_each_tile(const PixelRect& area, Share share, Visit visit) {
  if (area.empty()) return;
  const int columns = (area.width() + tile_side - 1) / tile_side;
  const int count = columns * ((area.height() + tile_side - 1) / tile_side);
  for (int tile = share.index; tile < count; tile += share.count) {
    const int left = area.left + tile % columns * tile_side;
    const int top = area.top + tile / columns * tile_side;
    visit(area.overlap({left, top, left + tile_side, top + tile_side}));
  }
}

/// The warp steps over the tile in blocks of 8 x 4 samples.
template <class Visit>
__device__ __forceinline__ void for_each_sample(const PixelRect& tile, int sample, Visit visit) {
  for (int row = tile.top + lane_index() / 8; row < tile.bottom; row += 4) {
    for (int column = tile.left + lane_index() % 8; column < tile.right; column += 8)
      visit(Sample{column, row, sample});
  }
}

__device__ __noinline__ void draw_wide(const RasterWork& work, uint32_t face, Share share) {
  const Screen& screen = work.screen;
  const WideTriangle wide(screen, screen.batch.mesh.faces[face]);
  for_each_tile(wide.bounds(screen), share, [&](const PixelRect& tile) {
    if (wide.misses(screen, tile)) return;
    for (int index = 0; index < screen.viewport.samples; ++index) {
      for_each_sample(tile, index, [&](const Sample& sample) {
        record(work, screen.offset(sample), wide.depth(screen, sample), face);
      });
    }
  });
}

__device__ __noinline__ void draw_blurred(const RasterWork& work, const ScreenTriangle triangle,
                                          uint32_t face, Share share) {
  const Screen& screen = work.screen;
  const BlurredTriangle blurred(screen, triangle);
  for_each_tile(blurred.bounds(screen), share, [&](const PixelRect& tile) {
    for (int index = 0; index < screen.viewport.samples; ++index) {
      const Coverage coverage = blurred.coverage(screen, {tile.left, tile.top, index});
      for_each_sample(tile, index, [&](const Sample& sample) {
        const Float2 position = screen.position(sample);
        if (coverage.covers(sample.column - tile.left, sample.row - tile.top) ||
            blurred.is_near(screen, position)) {
          record(work, screen.offset(sample), blurred.depth(screen, position), face);
        }
      });
    }
  });
}

__device__ __forceinline__ void draw_by_warp(const RasterWork& work, const ScreenTriangle& triangle,
                                             uint32_t face, Share share) {
  const Screen& screen = work.screen;
  if (!triangle.can_snap(screen)) {
    draw_wide(work, face, share);
    return;
  }
  if (screen.squared_blur > 0) {
    draw_blurred(work, triangle, face, share);
    return;
  }
  const SnappedTriangle snapped(screen, triangle);
  const DepthPlane plane(screen, triangle);
  for (int index = 0; index < screen.viewport.samples; ++index) {
    for_each_tile(snapped.bounds(screen, index), share, [&](const PixelRect& tile) {
      const Coverage coverage = snapped.coverage(screen, {tile.left, tile.top, index});
      if (coverage.misses(tile.width(), tile.height())) return;
      for_each_sample(tile, index, [&](const Sample& sample) {
        if (!coverage.covers(sample.column - tile.left, sample.row - tile.top)) return;
        record(work, screen.offset(sample), plane.at(screen.position(sample)), face);
      });
    });
  }
}

/// False when the queue is full.
__device__ __forceinline__ bool queue_large(const RasterWork& work, uint32_t face) {
  uint32_t place = 0;
  if (lane_index() == 0) {
    place = atomicAdd(&work.counters->large, 1);
    if (place < max_large_faces) work.large_faces[place] = face;
  }
  return __shfl_sync(all_lanes, place, 0) < max_large_faces;
}

__global__ void __launch_bounds__(threads_per_block)
    draw_deferred_faces(const __grid_constant__ RasterWork work) {
  constexpr int faces_per_warp = warp_size / warps_per_deferred;
  const Screen& screen = work.screen;
  const uint32_t item_count = work.counters->deferred * warps_per_deferred;
  for (uint32_t item = warp_in_grid(); item < item_count; item += warps_in_grid()) {
    const DeferredFaces deferred = work.deferred[item / warps_per_deferred];
    const uint32_t own = ((1U << faces_per_warp) - 1) << (item % warps_per_deferred * faces_per_warp);
    for (uint32_t rest = deferred.mask & own; rest != 0; rest &= rest - 1) {
      const uint32_t face = deferred.first_face + lowest_bit(rest);
      const ScreenTriangle triangle = ProjectAgain()(screen, screen.batch.mesh.faces[face]);
      const bool is_large = !triangle.can_snap(screen) ||
                            SnappedTriangle(screen, triangle).extent() > 2 * tile_side * subpixels;
      if (!is_large || !queue_large(work, face)) draw_by_warp(work, triangle, face, {0, 1});
    }
  }
}

__global__ void __launch_bounds__(threads_per_block)
    draw_large_faces(const __grid_constant__ RasterWork work) {
  const uint32_t face_count = smaller(work.counters->large, max_large_faces);
  if (face_count == 0) return;
  // The fewer the faces, the more warps each gets.
  const uint32_t sharers = clamped<uint32_t>(4 * warps_in_grid() / face_count, 1, warps_per_large_face);
  for (uint32_t item = warp_in_grid(); item < face_count * sharers; item += warps_in_grid()) {
    const uint32_t face = work.large_faces[item % face_count];
    const ScreenTriangle triangle = ProjectAgain()(work.screen, work.screen.batch.mesh.faces[face]);
    draw_by_warp(work, triangle, face, {static_cast<int>(item / face_count), static_cast<int>(sharers)});
  }
}

__global__ void __launch_bounds__(threads_per_block) draw_points(const __grid_constant__ RasterWork work) {
  const Screen& screen = work.screen;
  const uint32_t end = screen.end_primitive();
  for (uint32_t point = screen.batch.range.first + blockIdx.x * blockDim.x + threadIdx.x; point < end;
       point += gridDim.x * blockDim.x) {
    const Disc disc(screen, point);
    const PixelRect area = disc.bounds(screen);
    for (int index = 0; index < screen.viewport.samples; ++index) {
      for (int row = area.top; row < area.bottom; ++row) {
        for (int column = area.left; column < area.right; ++column) {
          const Sample sample{column, row, index};
          if (disc.covers(screen.position(sample))) record(work, screen.offset(sample), disc.depth, point);
        }
      }
    }
  }
}

auto small_face_kernel(const Screen& screen) {
  if (screen.squared_blur > 0) return draw_small_faces<Case::blurred>;
  if (screen.viewport.layers > 1) return draw_small_faces<Case::layered>;
  return screen.viewport.samples > 1 ? draw_small_faces<Case::one_layer>
                                     : draw_small_faces<Case::one_sample_one_layer>;
}

}  // namespace

void find_hits(const Device& device, const RasterWork& work) {
  const Batch& batch = work.screen.batch;
  const bool has_faces = batch.primitive == Primitive::triangles;
  const size_t most =
      smaller(has_faces ? batch.mesh.capacity.faces : batch.mesh.capacity.vertices, batch.range.count);
  const auto first_pass = has_faces ? small_face_kernel(work.screen) : draw_points;
  first_pass<<<device.blocks_for(most, threads_per_block, 128), threads_per_block, 0, device.stream()>>>(
      work);
  if (!has_faces) return;
  const unsigned blocks = device.blocks_for(most * warps_per_large_face, warps_per_block, 8);
  draw_deferred_faces<<<blocks, threads_per_block, 0, device.stream()>>>(work);
  draw_large_faces<<<blocks, threads_per_block, 0, device.stream()>>>(work);
}

}  // namespace isolens::kernels::cuda
