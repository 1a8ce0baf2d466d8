#include "render/detail/block.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/os/large_memory.h"
#include "kernels/backend.h"
#include "volume/large/picked_source.h"
#include "volume/positions.h"

namespace isolens {
namespace {

constexpr int cells_across_block = 16;
/// Blocks that share chunks are read in slabs of about this size.
constexpr size_t shared_slab_bytes = size_t{32} << 20;

/// Finds the spans of one row of cells. It first folds whole rows of voxels together, which vectorises.
template <class Stored>
void span_cells(const kernels::Voxels& voxels, const IndexBox& rows, int cell_side, ValueSpan* cells) {
  using Value = kernels::ComparableFor<Stored>;
  using Limits = std::numeric_limits<Value>;
  const IndexBox all{.dims = {voxels.dims.x, voxels.dims.y, voxels.dims.z}};
  const size_t width = all.dims.x;
  std::vector<Value> lows(width, Limits::has_infinity ? Limits::infinity() : Limits::max());
  std::vector<Value> highs(width, Limits::has_infinity ? -Limits::infinity() : Limits::lowest());
  std::vector<uint8_t> nans(width);
  Value* __restrict const low = lows.data();
  Value* __restrict const high = highs.data();
  uint8_t* __restrict const nan = nans.data();
  for (int z = rows.first.z; z < rows.end().z; ++z) {
    for (int y = rows.first.y; y < rows.end().y; ++y) {
      const Stored* const row = static_cast<const Stored*>(voxels.data) + all.offset_of({0, y, z});
      for (size_t x = 0; x < width; ++x) {
        const Value value = kernels::to_comparable(row[x]);
        low[x] = value < low[x] ? value : low[x];
        high[x] = value > high[x] ? value : high[x];
        if constexpr (Limits::has_quiet_NaN) nan[x] |= static_cast<uint8_t>(std::isnan(value));
      }
    }
  }
  for (size_t first = 0; first < width; first += cell_side, ++cells) {
    const size_t end = std::min(first + cell_side, width);
    const double least = *std::min_element(low + first, low + end);
    const double most = *std::max_element(high + first, high + end);
    cells->has_nan = std::find(nan + first, nan + end, 1) != nan + end;
    if (least <= most)
      std::tie(cells->low, cells->high) =
          std::minmax({least * voxels.slope + voxels.intercept, most * voxels.slope + voxels.intercept});
  }
}

Block summarised(const VolumeInfo& format, const SharedBytes& bytes, const IndexBox& box, int block_side) {
  Block block{std::make_shared<BlockSummary>(
                  kernels::Voxels{bytes.get(), format.type, format.grid(), format.slope, format.intercept},
                  box, block_side),
              bytes, format.bytes_per_frame()};
  if (!block.summary->span().is_constant()) return block;
  block.size = kernels::size_of(format.type);
  const std::shared_ptr<std::byte[]> one = os::allocate_large(block.size);
  std::memcpy(one.get(), bytes.get(), block.size);
  block.bytes = one;
  return block;
}

/// The blur is as wide in the world at every level.
void read_blurred(const VoxelRecipe& recipe, const BlockId& id, std::byte* destination,
                  const Progress& progress) {
  const Pyramid& pyramid = recipe.volume->pyramid();
  const Volume& level = *pyramid.levels[id.level].volume;
  const double smoothing = recipe.smoothing * smallest_spacing(*recipe.volume) / smallest_spacing(level);
  const IndexBox box = box_of_block(pyramid, id);
  const IndexBox wider = box.widened(blur_reach(smoothing)).overlap({.dims = level.dims});
  const VoxelRecipe own{.volume = loaded_box(level, recipe.frame, wider, progress),
                        .smoothing = smoothing,
                        .label = recipe.label};
  const auto host = kernels::make_cpu_backend(1);
  const PreparedVoxels blurred(*host, own, own.whole_box());
  const kernels::Voxels& voxels = blurred.device_volume().voxels();
  copy_overlap(static_cast<const std::byte*>(voxels.data), wider, destination, box,
               kernels::size_of(voxels.type));
}

}  // namespace

IndexBox box_of_block(const Pyramid& pyramid, const BlockId& id) {
  return IndexBox{id.index * pyramid.sizes.block_side, glm::ivec3(pyramid.sizes.block_side)}.overlap(
      {.dims = pyramid.levels[id.level].volume->dims});
}

BlockSummary::BlockSummary(const kernels::Voxels& voxels, const IndexBox& box, int block_side)
    : box_(box), cell_side_(std::max(block_side / cells_across_block, 1)) {
  cell_grid_.dims = (box.dims - 1) / cell_side_ + 1;
  cells_.resize(cell_grid_.count());
  for (size_t first = 0; first < cells_.size(); first += cell_grid_.dims.x) {
    const IndexBox rows =
        IndexBox{cell_grid_.voxel_at(first) * cell_side_, glm::ivec3(cell_side_)}.overlap({.dims = box.dims});
    kernels::with_stored_type(voxels.type, [&]<class Stored>(Stored) {
      span_cells<Stored>(voxels, rows, cell_side_, &cells_[first]);
    });
  }
  for (const ValueSpan& cell : cells_) all_.add(cell);
  if (all_.is_constant()) cells_ = std::vector<ValueSpan>();
}

ValueSpan BlockSummary::span_of(const IndexBox& part) const {
  if (cells_.empty()) return all_;
  const auto cell_of = [&](const glm::ivec3& voxel) {
    return glm::clamp(voxel - box_.first, glm::ivec3(0), box_.dims - 1) / cell_side_;
  };
  const glm::ivec3 first = cell_of(part.first);
  const glm::ivec3 last = cell_of(part.end() - 1);
  ValueSpan span;
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) span.add(cells_[cell_grid_.offset_of({x, y, z})]);
    }
  }
  return span;
}

VolumeInfo describe_part(const VoxelRecipe& recipe, int level, const IndexBox& box) {
  VolumeInfo info = recipe.volume->pyramid().levels[level].volume->describe_frame(box);
  if (recipe.smoothing > 0) info.type = recipe.blurred_type();
  if (recipe.label) std::tie(info.slope, info.intercept) = std::pair(1, 0);
  return info;
}

std::vector<Block> read_blocks(const VoxelRecipe& recipe, std::span<const BlockId> ids,
                               const Progress& progress) {
  const Pyramid& pyramid = recipe.volume->pyramid();
  const Volume& level = *pyramid.levels[ids.front().level].volume;
  const size_t voxel_size = kernels::size_of(describe_part(recipe, 0, {}).type);
  std::vector<std::shared_ptr<std::byte[]>> arrays;
  IndexBox hull = box_of_block(pyramid, ids.front());
  for (const BlockId& id : ids) {
    const IndexBox box = box_of_block(pyramid, id);
    hull = IndexBox::between(glm::min(hull.first, box.first), glm::max(hull.end(), box.end()));
    arrays.emplace_back(os::allocate_large(box.count() * voxel_size));
    if (recipe.smoothing > 0) read_blurred(recipe, id, arrays.back().get(), progress);
  }
  if (recipe.smoothing == 0 && ids.size() == 1) {
    level.read_box(level.frame_id(recipe.frame), hull, arrays.front().get(), progress);
  } else if (recipe.smoothing == 0) {
    const int chunk_depth = level.voxel_source()->chunk_dims(0).z;
    const size_t layer_bytes = hull.count() / hull.dims.z * chunk_depth * voxel_size;
    const int depth =
        chunk_depth * static_cast<int>(std::clamp<size_t>(shared_slab_bytes / layer_bytes, 1, hull.dims.z));
    for (int z = hull.first.z / depth * depth; z < hull.end().z; z += depth) {
      const IndexBox slab = hull.overlap({{0, 0, z}, {level.dims.x, level.dims.y, depth}});
      const auto bytes = loaded_box(level, recipe.frame, slab, progress)->owned_bytes();
      for (size_t place = 0; place < ids.size(); ++place)
        copy_overlap(bytes.get(), slab, arrays[place].get(), box_of_block(pyramid, ids[place]), voxel_size);
    }
  }
  std::vector<Block> blocks;
  for (size_t place = 0; place < ids.size(); ++place) {
    const IndexBox box = box_of_block(pyramid, ids[place]);
    blocks.push_back(summarised(describe_part(recipe, ids[place].level, box),
                                std::exchange(arrays[place], nullptr), box, pyramid.sizes.block_side));
  }
  return blocks;
}

void copy_from_block(const Block& block, const glm::ivec3& coarser_by, const IndexBox& part,
                     const IndexBox& box, Volume& array) {
  const IndexBox& held = block.summary->box();
  const bool is_constant = block.summary->span().is_constant();
  const bool has_whole_rows =
      coarser_by.x == 0 && part.first.x >= held.first.x && part.end().x <= held.end().x;
  const auto nearest = [&](int axis, int voxel) {
    return std::clamp(voxel >> coarser_by[axis], held.first[axis], held.end()[axis] - 1);
  };
  std::byte* const bytes = array.owned_bytes().get();
  kernels::with_stored_type(array.type, [&]<class Stored>(Stored) {
    const auto* const from = reinterpret_cast<const Stored*>(block.bytes.get());
    for (int z = part.first.z; z < part.end().z; ++z) {
      for (int y = part.first.y; y < part.end().y; ++y) {
        Stored* const to = reinterpret_cast<Stored*>(bytes) + box.offset_of({part.first.x, y, z});
        const Stored* const row =
            from + (is_constant ? 0 : held.offset_of({held.first.x, nearest(1, y), nearest(2, z)}));
        if (is_constant) {
          std::fill_n(to, part.dims.x, *row);
        } else if (has_whole_rows) {
          std::copy_n(row + (part.first.x - held.first.x), part.dims.x, to);
        } else {
          for (int x = 0; x < part.dims.x; ++x) to[x] = row[nearest(0, part.first.x + x) - held.first.x];
        }
      }
    }
  });
}

}  // namespace isolens
