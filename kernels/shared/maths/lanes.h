// Some jobs work on 32 things at a time, such as the voxels of a row. On the GPU the element of such a job is
// a warp, with a thread for each lane. On the CPU one thread loops over the lanes. These functions hide
// which. All lanes must reach each call, and the arguments other than the functions must be the same in all.
#pragma once

#include <cstdint>

#include "kernels/shared/portable.h"

namespace isolens::kernels {

inline constexpr int lane_count = 32;

#ifdef __CUDA_ARCH__

inline constexpr bool has_thread_for_each_lane = true;

ISOLENS_SHARED int own_lane() { return static_cast<int>(threadIdx.x) % lane_count; }
ISOLENS_SHARED bool is_first_lane() { return own_lane() == 0; }

template <class Test>
ISOLENS_SHARED uint32_t lanes_where(Test test) {
  return __ballot_sync(~0U, test(own_lane()));
}

template <class Test>
ISOLENS_SHARED uint32_t lanes_where(uint32_t lanes, Test test) {
  return __ballot_sync(~0U, (lanes >> own_lane() & 1) != 0 && test(own_lane()));
}

template <class Visit>
ISOLENS_SHARED void for_each_lane(uint32_t lanes, Visit visit) {
  if ((lanes >> own_lane() & 1) != 0) visit(own_lane());
}

template <class Count, class Write>
ISOLENS_SHARED uint32_t append_by_lane(uint32_t lanes, uint32_t first, Count count, Write write) {
  const bool is_active = (lanes >> own_lane() & 1) != 0;
  const uint32_t own = is_active ? count(own_lane()) : 0;
  uint32_t end = own;
  for (int step = 1; step < lane_count; step *= 2) {
    const uint32_t earlier = __shfl_up_sync(~0U, end, step);
    if (own_lane() >= step) end += earlier;
  }
  if (is_active) write(own_lane(), first + end - own);
  return first + __shfl_sync(~0U, end, lane_count - 1);
}

#else

inline constexpr bool has_thread_for_each_lane = false;

/// This is the first of the lanes that the thread runs.
ISOLENS_SHARED int own_lane() { return 0; }
/// What all lanes know alike is stored by this one alone.
ISOLENS_SHARED bool is_first_lane() { return true; }

/// Returns a bit for each lane that passes. The test should have no branch, so that it vectorises.
template <class Test>
ISOLENS_SHARED uint32_t lanes_where(Test test) {
  uint32_t lanes = 0;
  for (int lane = 0; lane < lane_count; ++lane) lanes |= (test(lane) ? 1U : 0U) << lane;
  return lanes;
}

/// Tests only those of `lanes`.
template <class Test>
ISOLENS_SHARED uint32_t lanes_where(uint32_t lanes, Test test) {
  uint32_t passed = 0;
  for (; lanes != 0; lanes &= lanes - 1) passed |= (test(lowest_bit(lanes)) ? 1U : 0U) << lowest_bit(lanes);
  return passed;
}

template <class Visit>
ISOLENS_SHARED void for_each_lane(uint32_t lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(lowest_bit(lanes));
}

/// Lets each of `lanes` append to an array, in their order and from `first` on, and returns the array's new
/// end. `write(lane, index)` returns how many it wrote, and `count(lane)` must foretell that.
template <class Count, class Write>
ISOLENS_SHARED uint32_t append_by_lane(uint32_t lanes, uint32_t first, Count /*count*/, Write write) {
  for (; lanes != 0; lanes &= lanes - 1) first += write(lowest_bit(lanes), first);
  return first;
}

#endif

template <class Count>
ISOLENS_SHARED uint32_t sum_over_lanes(uint32_t lanes, Count count) {
  return append_by_lane(lanes, 0, count, [&](int lane, uint32_t /*index*/) { return count(lane); });
}

/// The bits of the lanes that come before this one.
ISOLENS_SHARED uint32_t lanes_below(int lane) { return (1U << lane) - 1; }

/// Gives each of `count` items the sum of those before it, and returns the total.
template <class Read, class Write>
ISOLENS_SHARED uint32_t scan_by_lanes(uint32_t count, Read read, Write write) {
  uint32_t total = 0;
  for (uint32_t first = 0; first < count; first += lane_count) {
    total = append_by_lane(
        count - first < lane_count ? lanes_below(static_cast<int>(count - first)) : ~0U, total,
        [&](int lane) { return read(first + lane); },
        [&](int lane, uint32_t before) {
          const uint32_t own = read(first + lane);
          write(first + lane, before);
          return own;
        });
  }
  return total;
}

}  // namespace isolens::kernels
