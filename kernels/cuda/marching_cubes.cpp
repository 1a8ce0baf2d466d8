#include "kernels/cuda/marching_cubes.h"

#include <stdexcept>
#include <utility>

namespace isolens::kernels::cuda {
namespace {

/// Only the GPU knows how many bricks are active, so this bounds the blocks that may find nothing to count.
constexpr size_t counting_blocks_per_multiprocessor = 128;

/// The kernels that read voxels of one type.
struct TypedKernels {
  decltype(measure_bricks_u8)& measure;
  decltype(count_bricks_u8)& count;
  decltype(write_bricks_u8)& write;
};

TypedKernels kernels_for(ScalarType type) {
#define ISOLENS_KERNELS_CASE(suffix, Stored) \
  case ScalarType::suffix:                   \
    return {measure_bricks_##suffix, count_bricks_##suffix, write_bricks_##suffix};
  switch (type) { ISOLENS_STORED_TYPES(ISOLENS_KERNELS_CASE) }
  throw std::invalid_argument("the voxels have no known type");
}

}  // namespace

void measure_bricks(const Device& device, DeviceVolume& volume) {
  const BrickGrid grid = volume.grid();
  kernels_for(volume.voxels().type)
      .measure(device, {device.blocks_for(grid.count(), warps_per_block), threads_per_block}, grid,
               static_cast<uint32_t>(grid.count()), volume.voxels().data, volume.ranges());
}

MarchingCubes::MarchingCubes(const std::shared_ptr<Device>& device)
    : device_(device),
      table_(device),
      counters_(device, 1),
      active_bricks_(device),
      slots_(device),
      firsts_(device),
      group_sizes_(device),
      surfaces_(device) {
  table_.upload({&cell_table(), 1});
}

BrickWork MarchingCubes::plan(const DeviceVolume& volume, const SurfaceOptions& options) {
  BrickWork work{.extraction = plan_extraction(volume.voxels(), options),
                 .brick_count = static_cast<uint32_t>(volume.grid().count()),
                 .ranges = volume.ranges(),
                 .table = table_.data(),
                 .counters = counters_.data(),
                 .needs = &needs_[queued_.size()]};
  work.active_bricks = active_bricks_.reserve(work.brick_count);
  work.slots = slots_.reserve(work.brick_count);
  work.firsts = firsts_.reserve(work.brick_count + size_t{1});
  work.group_sizes = group_sizes_.reserve(work.group_count());
  return work;
}

void MarchingCubes::queue_counting(const BrickWork& work) {
  const Device& device = *device_;
  const size_t expected_slots = work.slot_capacity != 0 ? work.slot_capacity : work.brick_count;
  const LaunchShape over_groups{work.group_count(), brick_group_size};
  if (has_stale_counters_) device_->clear(counters_.data(), sizeof(BrickCounters));
  has_stale_counters_ = true;
  select_bricks(device, over_groups, work);
  kernels_for(work.extraction.type)
      .count(device,
             {device.blocks_for(expected_slots, warps_per_block, counting_blocks_per_multiprocessor),
              threads_per_block},
             work);
  scan_bricks(device, over_groups, work);
  has_stale_counters_ = false;
}

void MarchingCubes::extract(const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh) {
  if (queued_.size() == max_queued) has_overflowed_ = !finish();
  BrickWork work = plan(volume, options);
  work.surfaces = surfaces_.data();
  work.slot_capacity = static_cast<uint32_t>(surfaces_.capacity());
  work.mesh = mesh.output(options.edge_ids);
  work.mesh_capacity = mesh.capacity(options.edge_ids);
  work.mesh_size = mesh.device_size.data();
  queue_counting(work);
  kernels_for(work.extraction.type)
      .write(*device_, {device_->blocks_for(work.slot_capacity, 1), brick_rows}, work);
  queued_.push_back({&mesh, options.edge_ids, work.mesh_capacity, work.slot_capacity});
}

MeshCounts MarchingCubes::count(const DeviceVolume& volume, const SurfaceOptions& options) {
  const BrickWork work = plan(volume, options);
  queue_counting(work);
  device_->wait();
  return {work.needs->vertices, work.needs->faces};
}

bool MarchingCubes::finish() {
  const std::vector<Queued> finished = std::exchange(queued_, {});
  bool all_fit = !std::exchange(has_overflowed_, false);
  device_->wait();
  for (size_t i = 0; i < finished.size(); ++i) {
    const Queued& queued = finished[i];
    const ExtractionNeeds needs = needs_[i];
    if (needs.slots <= queued.slot_capacity && needs.vertices <= queued.mesh_capacity.vertices &&
        needs.faces <= queued.mesh_capacity.faces) {
      queued.mesh->size = {static_cast<uint32_t>(needs.vertices), static_cast<uint32_t>(needs.faces)};
      continue;
    }
    all_fit = false;
    queued.mesh->size = {};
    queued.mesh->reserve(needs.vertices, needs.faces, queued.with_edge_ids);
    surfaces_.reserve(needs.slots, spare_for(needs.slots));
  }
  return all_fit;
}

void MarchingCubes::trim() {
  active_bricks_.clear();
  slots_.clear();
  firsts_.clear();
  group_sizes_.clear();
  surfaces_.clear();
}

}  // namespace isolens::kernels::cuda
