#include "kernels/cpu/lazy_bricks.h"

#include <algorithm>
#include <functional>
#include <mutex>
#include <numeric>
#include <utility>

#include "kernels/cpu/brick_kernels.h"
#include "kernels/shared/raster/brick_bounds.h"

namespace isolens::kernels::cpu {
namespace {

/// This covers a face, half a vertex, and what is kept beside them.
constexpr size_t bytes_per_face = 48;

uint32_t cubes_with_cells(const BrickSurface& surface) {
  const uint32_t cells = std::reduce(surface.cells, surface.cells + brick_rows, 0U, std::bit_or());
  uint32_t cubes = 0;
  for (int cube = 0; cube < cubes_per_brick; ++cube)
    cubes |= (cells & columns_of_cube(cube)) != 0 ? 1U << cube : 0;
  return cubes;
}

}  // namespace

void LazyBricks::start(const SurfaceDraw& draw, const Extraction& extraction, const Viewport& viewport,
                       std::vector<uint32_t> bricks) {
  draw_ = &draw;
  extraction_ = &extraction;
  screen_.viewport = viewport;
  bricks_ = std::move(bricks);
  is_tallied_.assign(bricks_.size(), 0);
  restart(PartialMesh::first_guess(bricks_.size()));
}

void LazyBricks::make_room(bool has_finished_tiles) {
  const MeshSize capacity = mesh_.capacity();
  const bool can_grow = larger(capacity.vertices, capacity.faces) <= DeviceMesh::max_count / 2;
  const bool grows =
      !has_finished_tiles || (can_grow && memory_->available() / 2 > capacity.faces * bytes_per_face);
  restart(grows ? MeshSize{2 * capacity.vertices, 2 * capacity.faces} : capacity);
}

void LazyBricks::restart(MeshSize capacity) {
  mesh_.reserve(capacity, *draw_);
  binned_.reserve(mesh_.capacity().vertices);
  screen_ = mesh_.screen(*draw_, screen_.viewport);
  slots_ = std::vector<Slot>(bricks_.size());
  vertices_ = faces_ = 0;
  is_full_ = false;
}

std::span<const TiledGroup> LazyBricks::groups(uint32_t place, uint32_t cubes) {
  Slot& slot = slots_[place];
  const std::scoped_lock lock(slot.mutex);
  if (!slot.is_extracted && (slot.cubes & cubes) != 0) extract(place, cubes, slot);
  return (slot.cubes & cubes) != 0 ? slot.groups : std::span<const TiledGroup>();
}

void LazyBricks::extract(uint32_t place, uint32_t cubes, Slot& slot) {
  const uint32_t brick = bricks_[place];
  const PartialOutput output = mesh_.output(*draw_);
  BrickSurface surface;
  MeshSize size = count_brick(*extraction_, draw_->volume.ranges(), brick, surface);
  if (output.has_faces) {
    slot.cubes = cubes_with_cells(surface);
    if ((slot.cubes & cubes) == 0) return;
  } else {
    size.faces = 0;
  }
  MeshSize first;
  write_lone_brick(*extraction_, surface, brick, output, [&](uint32_t vertices) {
    size.vertices = vertices;
    const MeshCounts end{vertices_ += size.vertices, faces_ += size.faces};
    if (end.vertices > output.capacity.vertices || end.faces > output.capacity.faces) {
      is_full_ = true;
      throw Full();
    }
    return first = {static_cast<uint32_t>(end.vertices) - size.vertices,
                    static_cast<uint32_t>(end.faces) - size.faces};
  });

  const VertexEdits& edits = draw_->edits;
  for (uint32_t i = 0; edits.changes_anything() && i < size.vertices; ++i)
    edit_vertex(*extraction_, cell_table(), edits, output, first.vertices + i);
  for (uint32_t i = 0; edits.has_rim && i < size.faces; ++i)
    drop_face_beyond_rim(output.mesh, first.faces + i);

  const IndexRange range =
      output.has_faces ? IndexRange{first.faces, size.faces} : IndexRange{first.vertices, size.vertices};
  std::fill_n(output.ranks + range.first, range.count, brick);
  if (output.has_faces)
    place_vertices(screen_, first.vertices, first.vertices + size.vertices, binned_.data());
  // A group usually touches two or three tiles.
  slot.groups.reserve(3 * range.count / Group::size + 1);
  list_primitives(screen_, binned_.data(), range.first, range.first + range.count, slot.groups);
  slot.is_extracted = true;
  if (std::exchange(is_tallied_[place], 1) != 0) return;
  accumulate(draw_->tally.extracted, uint64_t{1});
  accumulate(draw_->tally.primitives, uint64_t{range.count});
}

void LazyBricks::trim() {
  mesh_.trim();
  binned_.clear();
  bricks_ = std::vector<uint32_t>();
  slots_ = std::vector<Slot>();
}

}  // namespace isolens::kernels::cpu
