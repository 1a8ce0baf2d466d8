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

__device__ __forceinline__ void record(const Screen& screen, HitKey* key, float depth, uint32_t primitive) {
  // Adding zero clears the sign of -0.
  if (depth >= screen.batch.projection.near_plane)
    atomicMin(key, HitKey{bits_of(depth + 0.0F)} << 32 | primitive);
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
__device__ __forceinline__ void draw_small(const RasterWork& work, const ScreenTriangle& triangle,
                                           const SnappedTriangle& snapped, uint32_t face) {
  const Screen& screen = work.screen;
  const DepthPlane plane(screen, triangle);
  const int stride = screen.viewport.rect.width();
  for (int sample = 0; sample < screen.viewport.samples; ++sample) {
    const PixelRect area = snapped.bounds(screen, sample);
    if (area.empty()) continue;
    const Sample corner{area.left, area.top, sample};
    const Coverage coverage = snapped.coverage<int>(screen, corner);
    const Float2 position = screen.position(corner);
    HitKey* keys = work.keys + screen.offset(corner);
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
          record(screen, keys + (row * stride + column), depth, face);
        }
      }
    }
  }
}

/// False when the face is left for a warp.
__device__ __forceinline__ bool draw_if_small(const RasterWork& work, uint32_t face) {
  const Screen& screen = work.screen;
  const Face vertices = screen.batch.mesh.faces[face];
  const ScreenTriangle triangle = ProjectAgain()(screen, vertices);
  if (!triangle.can_snap(screen)) return is_out_of_view(screen, vertices);
  const SnappedTriangle snapped(screen, triangle);
  if (!snapped.is_drawn() || snapped.bounds(screen).empty()) return true;
  if (snapped.extent() > small_extent) return false;
  draw_small(work, triangle, snapped, face);
  return true;
}

__global__ void __launch_bounds__(threads_per_block)
    draw_small_faces(const __grid_constant__ RasterWork work) {
  const uint32_t face_count = work.screen.batch.mesh.size->faces;
  for (uint32_t first = warp_in_grid() * warp_size; first < face_count;
       first += warps_in_grid() * warp_size) {
    const uint32_t face = first + lane_index();
    const uint32_t deferred = __ballot_sync(all_lanes, face < face_count && !draw_if_small(work, face));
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
    if (wide.misses(tile)) return;
    for (int index = 0; index < screen.viewport.samples; ++index) {
      for_each_sample(tile, index, [&](const Sample& sample) {
        record(screen, work.keys + screen.offset(sample), wide.depth(screen, sample), face);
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
  const SnappedTriangle snapped(screen, triangle);
  const DepthPlane plane(screen, triangle);
  for (int index = 0; index < screen.viewport.samples; ++index) {
    for_each_tile(snapped.bounds(screen, index), share, [&](const PixelRect& tile) {
      const Coverage coverage = snapped.coverage(screen, {tile.left, tile.top, index});
      if (coverage.misses(tile.width(), tile.height())) return;
      for_each_sample(tile, index, [&](const Sample& sample) {
        if (!coverage.covers(sample.column - tile.left, sample.row - tile.top)) return;
        record(screen, work.keys + screen.offset(sample), plane.at(screen.position(sample)), face);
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
  const uint32_t point_count = screen.batch.mesh.size->vertices;
  for (uint32_t point = blockIdx.x * blockDim.x + threadIdx.x; point < point_count;
       point += gridDim.x * blockDim.x) {
    const Disc disc(screen, point);
    const PixelRect area = disc.bounds(screen);
    for (int index = 0; index < screen.viewport.samples; ++index) {
      for (int row = area.top; row < area.bottom; ++row) {
        for (int column = area.left; column < area.right; ++column) {
          const Sample sample{column, row, index};
          if (disc.covers(screen.position(sample)))
            record(screen, work.keys + screen.offset(sample), disc.depth, point);
        }
      }
    }
  }
}

}  // namespace

void find_hits(const Device& device, const RasterWork& work) {
  const MeshSize capacity = work.screen.batch.mesh.capacity;
  if (work.screen.batch.primitive == Primitive::points) {
    draw_points<<<device.blocks_for(capacity.vertices, threads_per_block, 128), threads_per_block, 0,
                  device.stream()>>>(work);
    return;
  }
  draw_small_faces<<<device.blocks_for(capacity.faces, threads_per_block, 128), threads_per_block, 0,
                     device.stream()>>>(work);
  const unsigned blocks =
      device.blocks_for(size_t{capacity.faces} * warps_per_large_face, warps_per_block, 8);
  draw_deferred_faces<<<blocks, threads_per_block, 0, device.stream()>>>(work);
  draw_large_faces<<<blocks, threads_per_block, 0, device.stream()>>>(work);
}

}  // namespace isolens::kernels::cuda
