#pragma once

#include <vector>

#include "kernels/cuda/brick_kernels.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/pinned_array.h"
#include "kernels/device_mesh.h"
#include "kernels/device_volume.h"

namespace isolens::kernels::cuda {

void measure_bricks(const Device& device, DeviceVolume& volume);

/// Queues extractions into the arrays that a mesh already has, and grows them afterwards if they were too
/// small.
class MarchingCubes {
 public:
  explicit MarchingCubes(const std::shared_ptr<Device>& device);

  void extract(const DeviceVolume& volume, const SurfaceOptions& options, DeviceMesh& mesh);
  MeshCounts count(const DeviceVolume& volume, const SurfaceOptions& options);
  /// Waits for the stream, and returns false when an extraction since the previous call overflowed.
  bool finish();
  void trim();

  const CellTable* table() const { return table_.data(); }

 private:
  struct Queued {
    DeviceMesh* mesh;
    bool with_edge_ids;
    MeshSize mesh_capacity;
    uint32_t slot_capacity;
  };
  /// After this many extractions the host waits, so that their results fit one small pinned block.
  static constexpr size_t max_queued = 256;

  BrickWork plan(const DeviceVolume& volume, const SurfaceOptions& options);
  void queue_counting(const BrickWork& work);

  std::shared_ptr<Device> device_;
  Buffer<CellTable> table_;
  Buffer<BrickCounters> counters_;
  Buffer<uint32_t> active_bricks_;
  Buffer<uint32_t> slots_;
  Buffer<MeshSize> firsts_;
  Buffer<MeshSize> group_sizes_;
  Buffer<BrickSurface> surfaces_;
  /// This pinned array has an entry for each queued extraction, and one for counting.
  PinnedArray<ExtractionNeeds> needs_ = make_pinned<ExtractionNeeds>(max_queued + 1);
  std::vector<Queued> queued_;
  bool has_overflowed_ = false;
  /// The scan resets the counters, but a launch before it may fail.
  bool has_stale_counters_ = true;
};

}  // namespace isolens::kernels::cuda
