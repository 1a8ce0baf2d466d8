#include "kernels/cpu/marching_cubes.h"

#include <algorithm>
#include <utility>

#include "kernels/cpu/brick_kernels.h"
#include "kernels/shared/cubes/brick_count.h"

namespace isolens::kernels::cpu {

void measure_bricks(Workers& workers, DeviceVolume& volume) {
  const BrickGrid grid = volume.grid();
  workers.for_each(grid.count() / grid.bricks.x, [&](size_t line) {
    measure_brick_line(volume.voxels(), static_cast<uint32_t>(line), volume.ranges());
  });
}

MeshCounts count_surface(Workers& workers, const DeviceVolume& volume, const SurfaceOptions& options) {
  constexpr size_t bricks_per_run = 128;
  const Extraction extraction = plan_extraction(volume.voxels(), options);
  MeshCounts total;
  workers.for_each_run(extraction.grid.count(), bricks_per_run, [&](size_t first, size_t end) {
    BrickSurface surface;
    MeshCounts sum;
    for (auto brick = static_cast<uint32_t>(first); brick < end; ++brick) {
      if (!may_hold_surface(extraction, brick, volume.ranges()[brick])) continue;
      const MeshSize size = count_brick(extraction, volume.ranges(), brick, surface);
      sum = {sum.vertices + size.vertices, sum.faces + size.faces};
    }
    accumulate(total.vertices, sum.vertices);
    accumulate(total.faces, sum.faces);
  });
  return total;
}

void MarchingCubes::extract(Workers& workers, const DeviceVolume& volume, const SurfaceOptions& options,
                            DeviceMesh& mesh) {
  const Extraction extraction = plan_extraction(volume.voxels(), options);
  const auto brick_count = static_cast<uint32_t>(extraction.grid.count());
  slots_.reserve(brick_count);
  firsts_.reserve(brick_count + size_t{1});
  uint32_t* slots = slots_.data();
  MeshSize* firsts = firsts_.data();

  active_bricks_.clear();
  for (uint32_t brick = 0; brick < brick_count; ++brick) {
    const bool is_active = may_hold_surface(extraction, brick, volume.ranges()[brick]);
    slots[brick] = is_active ? static_cast<uint32_t>(active_bricks_.size()) : no_slot;
    if (is_active) active_bricks_.push_back(brick);
  }
  surfaces_.reserve(active_bricks_.size(), spare_for(active_bricks_.size()));
  const CountedBricks counted{slots, surfaces_.data(), firsts};
  const MeshSize capacity = mesh.capacity(options.edge_ids);
  size_t written = 0;
  const auto write_up_to = [&](size_t end) {
    const MeshOutput output = mesh.output(options.edge_ids);
    const size_t first = std::exchange(written, end);
    workers.for_each(end - first,
                     [&](size_t i) { write_brick(extraction, counted, active_bricks_[first + i], output); });
  };

  // While the arrays have room, the bricks are written soon after they are counted, when their voxels are
  // still in the cache. A brick's faces need the counts of its neighbours up to the next layer.
  const size_t bricks_per_turn = (size_t)(getenv("TURN") ? atoi(getenv("TURN")) : 256) * workers.count();
  const uint32_t to_last_neighbour = (extraction.grid.bricks.y + 1) * extraction.grid.bricks.x + 1;
  MeshCounts total;
  uint32_t scanned = 0;
  bool fits = true;
  for (size_t first = 0; scanned < brick_count; first += bricks_per_turn) {
    const size_t end = smaller(first + bricks_per_turn, active_bricks_.size());
    workers.for_each(end - first, [&](size_t i) {
      const uint32_t brick = active_bricks_[first + i];
      firsts[brick] = count_brick(extraction, volume.ranges(), brick, surfaces_.data()[first + i]);
    });
    for (; scanned < (end < active_bricks_.size() ? active_bricks_[end] : brick_count); ++scanned) {
      const MeshSize size = slots[scanned] != no_slot ? firsts[scanned] : MeshSize{};
      firsts[scanned] = {static_cast<uint32_t>(total.vertices), static_cast<uint32_t>(total.faces)};
      total = {total.vertices + size.vertices, total.faces + size.faces};
    }
    fits = total.vertices <= capacity.vertices && total.faces <= capacity.faces;
    if (fits && scanned > to_last_neighbour)
      write_up_to(std::ranges::lower_bound(active_bricks_, scanned - to_last_neighbour) -
                  active_bricks_.begin());
  }
  // Growing discards what was written.
  if (!fits) written = 0;
  mesh.reserve(total.vertices, total.faces, options.edge_ids);
  *mesh.device_size.data() = mesh.size =
      firsts[brick_count] = {static_cast<uint32_t>(total.vertices), static_cast<uint32_t>(total.faces)};
  write_up_to(active_bricks_.size());
}

void MarchingCubes::trim() {
  active_bricks_ = std::vector<uint32_t>();
  slots_.clear();
  firsts_.clear();
  surfaces_.clear();
}

}  // namespace isolens::kernels::cpu
