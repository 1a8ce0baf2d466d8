// Guesses how deep the picture's last layer will lie, from a few rays through the nearest voxels. A wrong
// guess costs time, and changes no pixel.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/visible_kernels.h"

namespace isolens::kernels::cuda {

/// A ray in voxel coordinates, whose parameter is the depth.
struct DepthRay {
  Float3 origin, direction;
  /// It passes the crop box between these depths.
  float enter, leave;

  __device__ DepthRay(const Screen& screen, const Extraction& extraction, Float2 position) {
    // The ray is where two planes meet, and a third plane gives the depth.
    const Projection& projection = screen.batch.projection;
    const auto plane_through = [&](const LinearForm& form, float place) {
      return LinearForm{form.slope - projection.w.slope * place, form.offset - projection.w.offset * place};
    };
    const LinearForm a = plane_through(screen.to_x, position.x);
    const LinearForm b = plane_through(screen.to_y, position.y);
    const LinearForm& c = projection.z;
    const float scale = 1 / dot(cross(a.slope, b.slope), c.slope);
    direction = cross(a.slope, b.slope) * scale;
    origin = (cross(b.slope, c.slope) * a.offset + cross(c.slope, a.slope) * b.offset) * -scale -
             direction * c.offset - extraction.position({});

    enter = projection.near_plane;
    leave = 0x1p127F;
    for (int axis = 0; axis < 3; ++axis) {
      // With this margin, the first and the last sample lie outside a cap.
      constexpr int margin = 3;
      const auto depth_at = [&](int voxel) {
        return (static_cast<float>(voxel) - component(origin, axis)) / component(direction, axis);
      };
      const float first = depth_at(component(extraction.box.first, axis) - margin);
      const float last = depth_at(component(extraction.box.last, axis) + margin);
      enter = larger(smaller(first, last), enter);
      leave = smaller(larger(first, last), leave);
    }
  }

  __device__ Int3 voxel_at(float depth) const {
    const Float3 place = origin + direction * depth;
    return {round_to_int(place.x), round_to_int(place.y), round_to_int(place.z)};
  }
};

/// The surface lies between two samples whose sides have a negative product.
enum Side : int8_t { outside = -1, cut_away = 0, inside = 1 };

inline constexpr int samples_per_lane = 4;

/// Finds the sides of some samples that follow each other. The range of one's brick often tells for all.
__device__ __forceinline__ void find_sides(const VisibleWork& work, const Int3* voxels, int* sides) {
  const Extraction& extraction = work.extraction;
  const BrickGrid& grid = extraction.grid;
  const Highs highs = highs_within(extraction, work.ranges[grid.brick_of(grid.nearest_voxel(voxels[1]))]);
  bool is_inside[samples_per_lane];
  for (bool& own : is_inside) own = (highs == Highs::all) == extraction.encloses_high;
  if (highs == Highs::some) {
    with_stored_type(extraction.type, [&](auto stored) {
      const auto* const values = static_cast<const decltype(stored)*>(extraction.voxels);
#pragma unroll
      for (int i = 0; i < samples_per_lane; ++i)
        is_inside[i] = is_enclosed(extraction, values[grid.offset(grid.nearest_voxel(voxels[i]))]);
    });
  }
#pragma unroll
  for (int i = 0; i < samples_per_lane; ++i) {
    sides[i] = is_inside[i] ? inside : outside;
    if (!extraction.is_present(voxels[i])) sides[i] = extraction.cap ? outside : cut_away;
  }
}

/// The whole warp follows one ray, to the crossing that would fill the last layer or else to `farthest`.
__device__ __forceinline__ float estimate_depth(const VisibleWork& work, const DepthRay& ray,
                                                float farthest) {
  constexpr float voxels_per_step = 2;
  // This ends a ray of a degenerate projection.
  constexpr float most_steps = 1 << 16;
  const Float3& direction = ray.direction;
  const float step =
      voxels_per_step / largest(Float3{fabsf(direction.x), fabsf(direction.y), fabsf(direction.z)});
  const auto steps =
      static_cast<int>(clamped((smaller(ray.leave, farthest) - ray.enter) / step, 0.0F, most_steps));
  const auto depth_of = [&](int sample) { return ray.enter + step * static_cast<float>(sample); };
  int side_before = cut_away;
  uint32_t missing = work.screen.viewport.layers;
  for (int start = 0; start < steps; start += warp_size * samples_per_lane) {
    const int first = start + lane_index() * samples_per_lane;
    Int3 voxels[samples_per_lane];
#pragma unroll
    for (int i = 0; i < samples_per_lane; ++i) voxels[i] = ray.voxel_at(depth_of(smaller(first + i, steps)));
    int sides[samples_per_lane];
    find_sides(work, voxels, sides);
    const int of_earlier_lane = __shfl_up_sync(all_lanes, sides[samples_per_lane - 1], 1);
    uint32_t crossings = (lane_index() == 0 ? side_before : of_earlier_lane) * sides[0] < 0 ? 1 : 0;
#pragma unroll
    for (int i = 1; i < samples_per_lane; ++i) crossings |= sides[i - 1] * sides[i] < 0 ? 1U << i : 0;

    const uint32_t through_own = warp_inclusive_sum(__popc(crossings));
    if (const uint32_t filled = __ballot_sync(all_lanes, through_own >= missing); filled != 0) {
      const int last = nth_bit(crossings, static_cast<int>(missing - 1 - through_own) + __popc(crossings));
      return __shfl_sync(all_lanes, depth_of(first + last), lowest_bit(filled));
    }
    missing -= from_last_lane(through_own);
    side_before = from_last_lane(sides[samples_per_lane - 1]);
  }
  return farthest;
}

/// A warp takes each estimate.
extern "C" __global__ void __launch_bounds__(threads_per_block)
    estimate_depths(const __grid_constant__ VisibleWork work) {
  if (blockIdx.x == 0 && threadIdx.x == 0) *work.counters = {};
  const Screen& screen = work.screen;
  const PixelRect& rect = screen.viewport.rect;
  for (auto node = static_cast<int>(warp_in_grid()); node < work.estimates.count();
       node += static_cast<int>(warps_in_grid())) {
    const Sample sample{
        smaller(rect.left + node % work.estimates.columns * work.estimate_spacing, rect.right - 1),
        smaller(rect.top + node / work.estimates.columns * work.estimate_spacing, rect.bottom - 1), 0};
    const float farthest = work.fragments != nullptr
                               ? depth_of_last_layer(screen.viewport, work.fragments + screen.offset(sample))
                               : INFINITY;
    const float depth = estimate_depth(work, {screen, work.extraction, screen.position(sample)}, farthest);
    if (lane_index() == 0) work.estimates.depths[node] = depth;
  }
}

}  // namespace isolens::kernels::cuda
