#include "kernels/cuda/visible_surface.h"

#include <stdexcept>
#include <utility>

#include "kernels/shared/raster/brick_bounds.h"

namespace isolens::kernels::cuda {
namespace {

/// Only the GPU knows how long its lists are, so the kernels get the blocks that can run at once, and stride.
constexpr size_t blocks_per_multiprocessor = 8;
/// Bricks differ in cost. Having more blocks than can run at once evens that out.
constexpr size_t lone_bricks_per_multiprocessor = size_t{4} * resident_lone_bricks;
/// The second round usually finds a few bricks, and each chunk costs a little even when it is empty.
constexpr uint32_t most_remaining_chunks = 2048;

auto& lone_brick_kernel(ScalarType type) {
#define ISOLENS_LONE_BRICK_CASE(suffix, Stored) \
  case ScalarType::suffix:                      \
    return extract_lone_bricks_##suffix;
  switch (type) { ISOLENS_STORED_TYPES(ISOLENS_LONE_BRICK_CASE) }
  throw std::invalid_argument("the voxels have no known type");
}

/// Closer rays cost more. They save work only when the bricks are many, and so are small on the screen.
int estimate_spacing_for(size_t brick_count) {
  constexpr size_t many_bricks = 1 << 16;
  return brick_count < many_bricks ? 16 : 8;
}

int squares_over(int pixels, int side) { return (pixels + side - 1) / side; }

}  // namespace

VisibleWork VisibleSurface::plan(const SurfaceDraw& draw, const Viewport& viewport) {
  const size_t brick_count = draw.volume.grid().count();
  mesh_.reserve(wanted_ != MeshSize{} ? std::exchange(wanted_, {}) : PartialMesh::first_guess(brick_count),
                draw);
  ListedBrick* const lists = lists_.reserve(2 * brick_count);
  VisibleWork work{.screen = mesh_.screen(draw, viewport),
                   .extraction = plan_extraction(draw.volume.voxels(), draw.options),
                   .edits = draw.edits,
                   .brick_count = static_cast<uint32_t>(brick_count),
                   .ranges = draw.volume.ranges(),
                   .table = table_,
                   .counters = counters_.data(),
                   .in_view = lists,
                   .chosen = lists + brick_count,
                   .output = mesh_.output(draw)};
  const PixelRect& rect = viewport.rect;
  work.estimate_spacing = estimate_spacing_for(brick_count);
  work.estimates = {nullptr, squares_over(rect.width(), work.estimate_spacing) + 1,
                    squares_over(rect.height(), work.estimate_spacing) + 1};
  DepthGrid& coarse = work.coarse_limits;
  coarse = {nullptr, squares_over(rect.width(), warp_size), squares_over(rect.height(), warp_size)};
  work.limits = {nullptr, coarse.columns * limits_per_coarse, coarse.rows * limits_per_coarse};
  const size_t depth_count = work.estimates.count() + work.limits.count() + coarse.count();
  work.estimates.depths = depths_.reserve(depth_count, spare_for(depth_count));
  work.limits.depths = work.estimates.depths + work.estimates.count();
  coarse.depths = work.limits.depths + work.limits.count();
  return work;
}

void VisibleSurface::queue_round(const VisibleWork& work, const RasterWork& raster, Round round) {
  const Device& device = *device_;
  const auto shape = [&](size_t items, size_t per_block) {
    return LaunchShape{device.blocks_for(items, per_block, blocks_per_multiprocessor), threads_per_block};
  };
  const MeshSize capacity = work.output.capacity;
  choose_bricks(device,
                {device.blocks_for(work.brick_count, threads_per_block / cubes_per_brick,
                                   2 * blocks_per_multiprocessor),
                 threads_per_block},
                work, round);
  lone_brick_kernel(work.extraction.type)(
      device, {device.blocks_for(work.brick_count, 1, lone_bricks_per_multiprocessor), lone_brick_threads},
      work, round);
  if (work.edits.changes_anything()) edit_vertices(device, shape(capacity.vertices, threads_per_block), work);
  if (work.edits.has_rim && work.output.has_faces)
    drop_faces_beyond_rim(device, shape(capacity.faces, threads_per_block), work);
  rasterizer_.find_hits(raster);
}

void VisibleSurface::draw(const SurfaceDraw& draw, const Viewport& viewport, const FragmentMerger& merger) {
  const Device& device = *device_;
  if (!reports_) reports_ = make_pinned<VisibleReport>(max_queued);
  if (queued_.size() == max_queued) {
    device.wait();
    has_overflowed_ = !finish(true);
  }
  VisibleWork work = plan(draw, viewport);
  if (merger.batch_index != 0) work.fragments = merger.fragments;
  RasterWork raster = rasterizer_.plan(work.screen);
  raster.range = &work.counters->primitives;
  const auto leave_unsorted = [&] {
    raster.chunk_order = nullptr;
    raster.limits = nullptr;
  };
  if (viewport.layers == 1) leave_unsorted();

  estimate_depths(device, {device.blocks_for(work.estimates.count(), warps_per_block), threads_per_block},
                  work);
  list_bricks_in_view(
      device,
      {device.blocks_for(work.brick_count, listing_threads, blocks_per_multiprocessor), listing_threads},
      work);
  queue_round(work, raster, Round::estimated);
  find_limits(device, {dim3(work.coarse_limits.columns, work.coarse_limits.rows), threads_per_block}, work,
              raster.keys, raster.counters);
  leave_unsorted();
  raster.chunk_count = std::min(raster.chunk_count, most_remaining_chunks);
  raster.limits = reinterpret_cast<uint32_t*>(work.limits.depths);
  raster.limit_columns = work.limits.columns;
  queue_round(work, raster, Round::remaining);
  rasterizer_.merge(raster, merger);
  report_counters(device, {1, 1}, work.counters, &reports_[queued_.size()]);
  queued_.push_back({&draw.tally, work.output.capacity});
}

bool VisibleSurface::finish(bool did_all_else_fit) {
  const std::vector<Queued> finished = std::exchange(queued_, {});
  bool all_fit = !std::exchange(has_overflowed_, false) && did_all_else_fit;
  for (size_t i = 0; i < finished.size(); ++i) {
    const VisibleReport& report = reports_[i];
    if (VisibleCounters::fits(report.allocated, finished[i].capacity)) continue;
    all_fit = false;
    const MeshSize needed = VisibleCounters::unpacked(report.allocated);
    // What is seen changes more from frame to frame than a whole mesh does.
    const auto with_spare = [](uint64_t count) {
      return static_cast<uint32_t>(larger(count, std::min(count + count / 2, DeviceMesh::max_count)));
    };
    wanted_ = {larger(wanted_.vertices, with_spare(needed.vertices)),
               larger(wanted_.faces, with_spare(needed.faces))};
  }
  // After an overflow every draw is queued again, and is tallied then.
  for (size_t i = 0; all_fit && i < finished.size(); ++i) {
    BrickTally& tally = *finished[i].tally;
    ++tally.draws;
    tally.active += reports_[i].active;
    tally.extracted += reports_[i].chosen_cubes / cubes_per_brick;
    tally.primitives += reports_[i].primitives;
  }
  return all_fit;
}

void VisibleSurface::trim() {
  mesh_.trim();
  wanted_ = {};
  lists_.clear();
  depths_.clear();
}

}  // namespace isolens::kernels::cuda
