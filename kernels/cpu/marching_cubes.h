#pragma once

#include <vector>

#include "kernels/cpu/workers.h"
#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"

namespace isolens::kernels::cpu {

void measure_bricks(Workers& workers, DeviceVolume& volume);
MeshCounts count_surface(Workers& workers, const DeviceVolume& volume, const SurfaceOptions& options);

/// Selects bricks, counts, scans, then writes. It keeps its scratch memory between calls.
class MarchingCubes {
 public:
  explicit MarchingCubes(const std::shared_ptr<Memory>& memory)
      : slots_(memory), firsts_(memory), surfaces_(memory) {}

  void extract(Workers& workers, const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh);
  void trim();

 private:
  std::vector<uint32_t> active_bricks_;
  Buffer<uint32_t> slots_;
  Buffer<MeshSize> firsts_;
  Buffer<BrickSurface> surfaces_;
};

}  // namespace isolens::kernels::cpu
