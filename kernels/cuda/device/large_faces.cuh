// Coverage and depth of the faces that are not small: a warp draws one within a few tiles, and many warps a
// larger one.
#pragma once

#include "kernels/cuda/device/record_hit.cuh"
#include "kernels/cuda/device/warp.cuh"

namespace isolens::kernels::cuda {

/// This many warps split the faces of one DeferredFaces among them.
inline constexpr int warps_per_deferred = 8;
/// A face that is wider than this, in subpixels, is shared among several warps.
inline constexpr int large_face_extent = 2 * tile_side * subpixels;
/// The large faces are split until each warp has about this many shares, which evens out their sizes.
inline constexpr uint32_t shares_per_warp = 4;

/// One of `count` warps that share a face's tiles.
struct Share {
  int index, count;
};

template <class Visit>
__device__ __forceinline__ void for_each_tile(const PixelRect& area, Share share, Visit visit) {
  if (area.empty()) return;
  const TileGrid grid{area};
  const int count = grid.count();
  for (int tile = share.index; tile < count; tile += share.count) visit(grid.tile(tile));
}

__device__ __noinline__ inline void draw_wide(const RasterWork& work, uint32_t face, Share share) {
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

__device__ __noinline__ inline void draw_blurred(const RasterWork& work, const ScreenTriangle triangle,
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
          record(work, screen.offset(sample), blurred.depth().at(screen, position), face);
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
        record(work, screen.offset(sample), plane.at(screen, screen.position(sample)), face);
      });
    });
  }
}

/// Returns false when the queue is full.
__device__ __forceinline__ bool queue_large(const RasterWork& work, uint32_t face) {
  uint32_t place = 0;
  if (lane_index() == 0) {
    place = atomicAdd(&work.counters->large, 1);
    if (place < max_large_faces) work.large_faces[place] = face;
  }
  return __shfl_sync(all_lanes, place, 0) < max_large_faces;
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    draw_deferred_faces(const __grid_constant__ RasterWork work) {
  constexpr int faces_per_warp = warp_size / warps_per_deferred;
  const Screen& screen = work.screen;
  const uint32_t item_count = work.counters->deferred * warps_per_deferred;
  for (uint32_t item = warp_in_grid(); item < item_count; item += warps_in_grid()) {
    const DeferredFaces deferred = work.deferred[item / warps_per_deferred];
    const uint32_t own = ((1U << faces_per_warp) - 1) << (item % warps_per_deferred * faces_per_warp);
    for (uint32_t rest = deferred.mask & own; rest != 0; rest &= rest - 1) {
      const uint32_t face = deferred.first_face + lowest_bit(rest);
      const ScreenTriangle triangle = project_face(screen, screen.batch.mesh.faces[face]);
      const bool is_large =
          !triangle.can_snap(screen) || SnappedTriangle(screen, triangle).extent() > large_face_extent;
      if (!is_large || !queue_large(work, face)) draw_by_warp(work, triangle, face, {0, 1});
    }
  }
}

extern "C" __global__ void __launch_bounds__(threads_per_block)
    draw_large_faces(const __grid_constant__ RasterWork work) {
  const uint32_t face_count = smaller(work.counters->large, max_large_faces);
  if (face_count == 0) return;
  // The fewer the faces, the more warps each gets.
  const uint32_t sharers =
      clamped<uint32_t>(shares_per_warp * warps_in_grid() / face_count, 1, warps_per_large_face);
  for (uint32_t item = warp_in_grid(); item < face_count * sharers; item += warps_in_grid()) {
    const uint32_t face = work.large_faces[item % face_count];
    const ScreenTriangle triangle = project_face(work.screen, work.screen.batch.mesh.faces[face]);
    draw_by_warp(work, triangle, face, {static_cast<int>(item / face_count), static_cast<int>(sharers)});
  }
}

}  // namespace isolens::kernels::cuda
