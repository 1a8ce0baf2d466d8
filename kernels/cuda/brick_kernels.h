// The kernels of marching cubes, and what the host tells them. The host waits for no count between them.
#pragma once

#include "kernels/cuda/kernel.h"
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
  /// It is zero between extractions.
  uint32_t selected;
  /// It is zero when anything overflowed.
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
  /// This holds each brick's size after counting, and its first vertex and face after the scan.
  MeshSize* firsts;
  MeshSize* group_sizes;
  BrickSurface* surfaces;
  uint32_t slot_capacity;

  MeshOutput mesh;
  MeshSize mesh_capacity;
  /// It is zero when anything overflowed, so that nothing is drawn. Counting alone has none.
  MeshSize* mesh_size;
  ExtractionNeeds* needs;

  /// The groups leave room for the entry after the last brick.
  uint32_t group_count() const { return brick_count / brick_group_size + 1; }
};

ISOLENS_KERNEL(cubes_module, select_bricks, ISOLENS_GRID_CONSTANT BrickWork work);
ISOLENS_KERNEL(cubes_module, scan_bricks, ISOLENS_GRID_CONSTANT BrickWork work);

#define ISOLENS_DECLARE_BRICK_KERNELS(suffix, Stored)                                         \
  ISOLENS_KERNEL(cubes_module, measure_bricks_##suffix, BrickGrid grid, uint32_t brick_count, \
                 const void* voxels, BrickRange* ranges);                                     \
  ISOLENS_KERNEL(cubes_module, count_bricks_##suffix, ISOLENS_GRID_CONSTANT BrickWork work);  \
  ISOLENS_KERNEL(cubes_module, write_bricks_##suffix, ISOLENS_GRID_CONSTANT BrickWork work);
ISOLENS_STORED_TYPES(ISOLENS_DECLARE_BRICK_KERNELS)

}  // namespace isolens::kernels::cuda
