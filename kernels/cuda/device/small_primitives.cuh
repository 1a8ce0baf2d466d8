// Coverage and depth of small faces and points. Each lane finds the samples that one primitive covers, and
// the warp then shares all those out evenly, since depths and atomics are where the time goes.
#pragma once

#include "kernels/cuda/device/depth_limits.cuh"
#include "kernels/cuda/device/record_hit.cuh"
#include "kernels/cuda/device/small_shapes.cuh"
#include "kernels/cuda/device/warp.cuh"

namespace isolens::kernels::cuda {

/// The kernels are compiled for each of these. The two plain ones have one sample and one layer, and a ranked
/// batch is a partial mesh.
enum class Variant : uint8_t { plain, plain_ranked, multisampled, layered };

/// The covered samples of a warp's primitives.
template <class Depth>
struct SampleQueue {
  static constexpr uint32_t capacity = warp_size * stamp_width * stamp_height;

  struct alignas(16) Owner {
    Depth depth;
    /// The offset and position are those of the first sample of its bounds.
    uint32_t offset;
    Float2 position;
  };

  Owner owners[warp_size];
  /// From its lowest bit, an entry holds the column in its stamp (3 bits), the row (4), the stamp's column
  /// (1), and the lane.
  uint16_t entries[capacity];

  __device__ __forceinline__ void push(uint32_t place, int left, int top, uint32_t covered) {
    const uint32_t stamp = lane_index() << 8 | left << 4 | top << 3;
    for (uint16_t* entry = entries + place; covered != 0; ++entry) {
      const int bit = 31 - __clz(static_cast<int>(covered));
      *entry = static_cast<uint16_t>(stamp | bit);
      covered ^= 1U << bit;
    }
  }

  template <Variant Kind>
  __device__ __forceinline__ void record_all(const RasterWork& work, uint32_t count,
                                             uint32_t first_primitive) const {
    __syncwarp();
    for (uint32_t place = lane_index(); place < count; place += warp_size) {
      const int entry = entries[place];
      const Owner owner = owners[entry >> 8];
      const int column = (entry & 7) | (entry >> 4 & 8);
      const int row = entry >> 3 & 15;
      record<Kind == Variant::layered, Kind != Variant::plain>(
          work, owner.offset + (row * work.screen.viewport.rect.width() + column),
          owner.depth.at(work.screen, stepped(owner.position, column, row)), first_primitive + (entry >> 8));
    }
    __syncwarp();
  }
};

/// The whole warp calls this, each lane with the primitive that is `first_primitive` plus its index.
template <Variant Kind, class Shape>
__device__ __forceinline__ void draw_together(const RasterWork& work, const Shape& shape, bool is_drawn,
                                              uint32_t first_primitive) {
  using Queue = SampleQueue<typename Shape::Depth>;
  __shared__ Queue queues[warps_per_block];
  if (__any_sync(all_lanes, is_drawn) == 0) return;
  const Screen& screen = work.screen;
  Queue& queue = queues[warp_in_block()];
  typename Queue::Owner& own = queue.owners[lane_index()];
  if (is_drawn) own.depth = shape.depth(screen);

  constexpr bool has_one_sample = Kind == Variant::plain || Kind == Variant::plain_ranked;
  for (int sample = 0; sample < (has_one_sample ? 1 : screen.viewport.samples); ++sample) {
    const PixelRect area = shape.bounds(screen, sample);
    const int height = is_drawn && !area.empty() ? area.height() : 0;
    const Sample corner{area.left, area.top, has_one_sample ? 0 : sample};
    own.offset = static_cast<uint32_t>(screen.offset(corner));
    own.position = screen.position(corner);
    const auto mask_of = shape.masks(screen, corner);
    uint32_t count = 0;
    int left = 0;
    int top = 0;
    // This goes on until every lane is past its last stamp, or the next ones find no room.
    for (bool has_more = true; has_more; count = 0) {
      while ((has_more = __any_sync(all_lanes, top < height) != 0)) {
        const uint32_t covered = top < height ? mask_of({left, top, smaller(left + stamp_width, area.width()),
                                                         smaller(top + stamp_height, height)})
                                              : 0;
        const uint32_t end = count + warp_inclusive_sum(__popc(covered));
        if (from_last_lane(end) > Queue::capacity) break;
        queue.push(end - __popc(covered), left, top, covered);
        count = from_last_lane(end);
        left += stamp_width;
        if (left >= area.width()) {
          left = 0;
          top += stamp_height;
        }
      }
      queue.template record_all<Kind>(work, count, first_primitive);
    }
  }
}

/// Calls `draw(first, end)` on each warp, for each 32 primitives of its block's chunk.
template <class Draw>
__device__ __forceinline__ void for_each_warpful(const RasterWork& work, Draw draw) {
  const uint32_t chunk = work.chunk_order != nullptr ? work.chunk_order[blockIdx.x] : blockIdx.x;
  const Chunk own(work, chunk);
  if (work.chunk_order != nullptr) refresh_some_limits(work);
  for (uint32_t first = own.first + warp_in_block() * warp_size; first < own.end; first += threads_per_block)
    draw(first, own.end);
}

template <Variant Kind, class Shape>
__device__ __forceinline__ void draw_small_faces(const RasterWork& work) {
  const Screen& screen = work.screen;
  for_each_warpful(work, [&](uint32_t first, uint32_t end) {
    const uint32_t face = first + lane_index();
    const Face vertices = screen.batch.mesh.faces[smaller(face, end - 1)];
    const ScreenTriangle triangle = project_face(screen, vertices);
    const Shape shape(screen, triangle);
    const bool can_snap = triangle.can_snap(screen);
    const float nearest = smallest(Float3{triangle.a.z, triangle.b.z, triangle.c.z}) * nearest_share(screen);
    const bool is_in_view = face < end && (can_snap ? may_be_seen(work, shape.bounds(screen), nearest)
                                                    : !is_out_of_view(screen, vertices));
    const bool is_small = can_snap && shape.is_small(screen);
    const uint32_t deferred = __ballot_sync(all_lanes, is_in_view && !is_small);
    if (deferred != 0 && lane_index() == 0)
      work.deferred[atomicAdd(&work.counters->deferred, 1)] = {first, deferred};
    draw_together<Kind>(work, shape, is_in_view && is_small, first);
  });
}

__device__ __noinline__ inline void draw_large_point(const RasterWork& work, uint32_t point) {
  const Screen& screen = work.screen;
  const Disc disc(screen, point);
  for (int index = 0; index < screen.viewport.samples; ++index) {
    for_each_sample(disc.bounds(screen), index, [&](const Sample& sample) {
      if (disc.covers(screen.position(sample))) record(work, screen.offset(sample), disc.depth, point);
    });
  }
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    draw_points(const __grid_constant__ RasterWork work) {
  for_each_warpful(work, [&](uint32_t first, uint32_t end) {
    const Point point(work.screen, smaller(first + lane_index(), end - 1));
    const bool is_in_view = first + lane_index() < end && may_be_seen(work, point.area, point.disc.depth);
    const uint32_t large = __ballot_sync(all_lanes, is_in_view && !point.is_small());
    draw_together<Variant::layered>(work, point, is_in_view && point.is_small(), first);
    for (uint32_t rest = large; rest != 0; rest &= rest - 1) draw_large_point(work, first + lowest_bit(rest));
  });
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    draw_plain_faces(const __grid_constant__ RasterWork work) {
  draw_small_faces<Variant::plain, SharpFace>(work);
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    draw_plain_ranked_faces(const __grid_constant__ RasterWork work) {
  draw_small_faces<Variant::plain_ranked, SharpFace>(work);
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    draw_multisampled_faces(const __grid_constant__ RasterWork work) {
  draw_small_faces<Variant::multisampled, SharpFace>(work);
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    draw_layered_faces(const __grid_constant__ RasterWork work) {
  draw_small_faces<Variant::layered, SharpFace>(work);
}

extern "C" __global__ void __launch_bounds__(threads_per_block, resident_raster_blocks)
    draw_blurred_faces(const __grid_constant__ RasterWork work) {
  draw_small_faces<Variant::layered, BlurredFace>(work);
}

}  // namespace isolens::kernels::cuda
