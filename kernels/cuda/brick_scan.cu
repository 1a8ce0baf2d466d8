// The passes that take a thread to a brick and a block to a group of bricks.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "kernels/cuda/brick_kernels.h"
#include "kernels/shared/cubes/brick_count.h"

namespace isolens::kernels::cuda {
namespace {

__global__ void __launch_bounds__(brick_group_size) select_active(const __grid_constant__ BrickWork work) {
  using Scan = cub::BlockScan<uint32_t, brick_group_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ uint32_t first_slot;

  const uint32_t brick = blockIdx.x * brick_group_size + threadIdx.x;
  const bool is_active =
      brick < work.brick_count && may_hold_surface(work.extraction, brick, work.ranges[brick]);
  uint32_t rank = 0;
  uint32_t active_count = 0;
  Scan(scan_storage).ExclusiveSum(is_active ? 1U : 0U, rank, active_count);
  if (threadIdx.x == 0) {
    first_slot = atomicAdd(&work.counters->selected, active_count);
    work.group_sizes[blockIdx.x] = {};
  }
  __syncthreads();
  if (brick <= work.brick_count) work.firsts[brick] = {};
  if (brick < work.brick_count) work.slots[brick] = is_active ? first_slot + rank : no_slot;
  if (is_active) work.active_bricks[first_slot + rank] = brick;
}

struct WideSize {
  uint64_t vertices, faces;

  __device__ WideSize operator+(const WideSize& other) const {
    return {vertices + other.vertices, faces + other.faces};
  }
};

__device__ void publish_totals(const BrickWork& work, const WideSize& total, const MeshSize& narrow_total) {
  const uint32_t selected = work.counters->selected;
  const bool fits = selected <= work.slot_capacity && total.vertices <= work.mesh_capacity.vertices &&
                    total.faces <= work.mesh_capacity.faces;
  *work.counters = {0, fits ? selected : 0};
  *work.mesh_size = fits ? narrow_total : MeshSize{};
  *work.needs = {total.vertices, total.faces, selected};
}

/// Each block sums the earlier groups for itself: there are few, and it saves a launch.
__global__ void __launch_bounds__(brick_group_size) scan(const __grid_constant__ BrickWork work) {
  using Reduce = cub::BlockReduce<WideSize, brick_group_size>;
  using Scan = cub::BlockScan<WideSize, brick_group_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Reduce::TempStorage reduce_storage;
  __shared__ Scan::TempStorage scan_storage;
  const auto add = [](const WideSize& a, const WideSize& b) { return a + b; };

  const uint32_t brick = blockIdx.x * brick_group_size + threadIdx.x;
  const MeshSize own = brick < work.brick_count ? work.firsts[brick] : MeshSize{};
  WideSize earlier{};
  for (uint32_t group = threadIdx.x; group < blockIdx.x; group += brick_group_size) {
    earlier = earlier + WideSize{work.group_sizes[group].vertices, work.group_sizes[group].faces};
  }
  earlier = Reduce(reduce_storage).Reduce(earlier, add);

  WideSize end{own.vertices, own.faces};
  if (threadIdx.x == 0) end = end + earlier;
  Scan(scan_storage).InclusiveScan(end, end, add);
  const MeshSize first{static_cast<uint32_t>(end.vertices) - own.vertices,
                       static_cast<uint32_t>(end.faces) - own.faces};
  if (brick <= work.brick_count) work.firsts[brick] = first;
  if (brick == work.brick_count) publish_totals(work, end, first);
}

}  // namespace

void select_bricks(const Device& device, const BrickWork& work) {
  select_active<<<work.group_count(), brick_group_size, 0, device.stream()>>>(work);
}

void scan_bricks(const Device& device, const BrickWork& work) {
  scan<<<work.group_count(), brick_group_size, 0, device.stream()>>>(work);
}

}  // namespace isolens::kernels::cuda
