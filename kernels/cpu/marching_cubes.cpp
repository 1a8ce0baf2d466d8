#include "kernels/cpu/marching_cubes.h"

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
  workers.for_each(active_bricks_.size(), [&](size_t slot) {
    const uint32_t brick = active_bricks_[slot];
    firsts[brick] = count_brick(extraction, volume.ranges(), brick, surfaces_.data()[slot]);
  });

  uint64_t vertices = 0;
  uint64_t faces = 0;
  for (uint32_t brick = 0; brick <= brick_count; ++brick) {
    const MeshSize size = brick < brick_count && slots[brick] != no_slot ? firsts[brick] : MeshSize{};
    firsts[brick] = {static_cast<uint32_t>(vertices), static_cast<uint32_t>(faces)};
    vertices += size.vertices;
    faces += size.faces;
  }
  // If memory runs out on the way, some of the mesh's arrays are gone.
  *mesh.device_size.data() = mesh.size = {};
  mesh.reserve(vertices, faces, options.edge_ids);
  *mesh.device_size.data() = mesh.size = firsts[brick_count];

  const CountedBricks counted{slots, surfaces_.data(), firsts};
  const MeshOutput output = mesh.output(options.edge_ids);
  workers.for_each(active_bricks_.size(),
                   [&](size_t slot) { write_brick(extraction, counted, active_bricks_[slot], output); });
}

void MarchingCubes::trim() {
  active_bricks_ = std::vector<uint32_t>();
  slots_.clear();
  firsts_.clear();
  surfaces_.clear();
}

}  // namespace isolens::kernels::cpu
