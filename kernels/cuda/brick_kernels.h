// The passes of marching cubes on the GPU. Each queues one kernel, and none waits for a count.
#pragma once

#include "kernels/cuda/device.h"
#include "kernels/shared/cubes/cell_table.h"
#include "kernels/shared/cubes/edge_vertex.h"
#include "kernels/shared/cubes/vertex_index.h"

namespace isolens::kernels::cuda {

/// Bricks are scanned in groups of this many.
inline constexpr int brick_group_size = 512;

/// What one extraction needed, written straight to host memory.
struct ExtractionNeeds {
  uint64_t vertices, faces, slots;
};

struct BrickCounters {
  /// Zero between extractions.
  uint32_t selected;
  /// Zero when anything overflowed.
  uint32_t to_write;
};

struct BrickWork {
  Extraction extraction;
  uint32_t brick_count;
  const BrickRange* ranges;
  const CellTable* table;

  BrickCounters* counters;
  /// The brick in each slot. Which brick gets which slot varies, and never reaches the mesh.
  uint32_t* active_bricks;
  uint32_t* slots;
  /// Each brick's size after counting; its first vertex and face after the scan.
  MeshSize* firsts;
  MeshSize* group_sizes;
  BrickSurface* surfaces;
  uint32_t slot_capacity;

  MeshOutput mesh;
  MeshSize mesh_capacity;
  /// Zero when anything overflowed, so that nothing is drawn.
  MeshSize* mesh_size;
  ExtractionNeeds* needs;

  /// With room for the entry after the last brick.
  uint32_t group_count() const { return brick_count / brick_group_size + 1; }
};

void measure_bricks(const Device& device, const Voxels& voxels, BrickRange* ranges);
void select_bricks(const Device& device, const BrickWork& work);
void count_bricks(const Device& device, const BrickWork& work);
void scan_bricks(const Device& device, const BrickWork& work);
void write_bricks(const Device& device, const BrickWork& work);

}  // namespace isolens::kernels::cuda
