#include "kernels/cuda/rasterizer.h"

namespace isolens::kernels::cuda {
namespace {

/// Fewer chunks than this are mostly drawn all at once, so sorting them would hide nothing.
constexpr uint32_t fewest_ordered_chunks = 2048;
/// The passes for larger faces often find none, so they get only the blocks that can run at once.
constexpr size_t larger_face_blocks_per_multiprocessor = 8;

auto& small_primitive_kernel(const Screen& screen) {
  if (screen.batch.primitive == Primitive::points) return draw_points;
  if (screen.squared_blur > 0) return draw_blurred_faces;
  if (screen.viewport.layers > 1) return draw_layered_faces;
  if (screen.viewport.samples > 1) return draw_multisampled_faces;
  return screen.order.ranks != nullptr ? draw_plain_ranked_faces : draw_plain_faces;
}

uint32_t most_primitives(const Batch& batch) {
  const MeshSize capacity = batch.mesh.capacity;
  return std::min(batch.primitive == Primitive::triangles ? capacity.faces : capacity.vertices,
                  batch.range.count);
}

/// A warp takes `per_warp` items of one row, and each sample of that row has `per_sample` items.
LaunchShape over_rows(const Viewport& viewport, int per_sample, int per_warp) {
  return {dim3((viewport.rect.width() * per_sample + per_warp - 1) / per_warp,
               (viewport.rect.height() + warps_per_block - 1) / warps_per_block, viewport.samples),
          dim3(warp_size, warps_per_block)};
}

}  // namespace

void Rasterizer::draw(const Screen& screen, const ArrayWriter& writer) {
  const RasterWork work = plan(screen);
  find_hits(work);
  write_arrays(*device_, over_rows(screen.viewport, screen.viewport.layers, resolved_slots_per_warp), work,
               writer);
  needs_clearing_ = false;
}

void Rasterizer::draw(const Screen& screen, const FragmentMerger& merger) {
  const RasterWork work = plan(screen);
  find_hits(work);
  merge(work, merger);
}

void Rasterizer::merge(const RasterWork& work, const FragmentMerger& merger) {
  auto& for_one_layer = merger.batch_index == 0 ? describe_one_layer : merge_one_layer;
  auto& kernel = work.screen.viewport.layers > 1 ? merge_layers : for_one_layer;
  kernel(*device_, over_rows(work.screen.viewport, 1, warp_size), work, merger);
  needs_clearing_ = false;
}

RasterWork Rasterizer::plan(const Screen& screen) {
  const size_t key_count = screen.viewport.fragment_count();
  if (key_count > keys_.capacity()) {
    needs_clearing_ = true;
    keys_.reserve(key_count, spare_for(key_count));
  }
  if (needs_clearing_) {
    device_->clear(counters_.data(), sizeof(RasterCounters));
    check(cudaMemsetAsync(keys_.data(), 0xff, keys_.capacity() * sizeof(HitKey), device_->stream()),
          "clear memory");
    needs_clearing_ = false;
  }
  const uint32_t most = most_primitives(screen.batch);
  RasterWork work{.screen = screen,
                  .keys = keys_.data(),
                  .layer_size = screen.viewport.sample_count(),
                  .counters = counters_.data(),
                  .deferred = deferred_.reserve(most / warp_size + 1),
                  .large_faces = large_faces_.reserve(std::min(most, max_large_faces)),
                  .chunk_count = std::min(most / shortest_chunk + 1, max_chunks)};
  if (work.chunk_count >= fewest_ordered_chunks) {
    work.chunk_order = chunk_order_.reserve(work.chunk_count);
    work.limit_columns = (screen.viewport.rect.width() + limit_side - 1) / limit_side;
    work.limit_rows = (screen.viewport.rect.height() + limit_side - 1) / limit_side;
    work.limits = limits_.reserve(static_cast<size_t>(work.limit_columns) * work.limit_rows);
  }
  return work;
}

void Rasterizer::find_hits(const RasterWork& work) {
  needs_clearing_ = true;
  if (work.chunk_order != nullptr)
    sort_chunks(*device_, {(work.chunk_count + depth_buckets - 1) / depth_buckets, depth_buckets}, work);
  small_primitive_kernel(work.screen)(*device_, {work.chunk_count, threads_per_block}, work);
  if (work.screen.batch.primitive != Primitive::triangles) return;
  const LaunchShape shape{
      device_->blocks_for(size_t{most_primitives(work.screen.batch)} * warps_per_large_face, warps_per_block,
                          larger_face_blocks_per_multiprocessor),
      threads_per_block};
  draw_deferred_faces(*device_, shape, work);
  draw_large_faces(*device_, shape, work);
}

void Rasterizer::trim() {
  keys_.clear();
  deferred_.clear();
  large_faces_.clear();
  chunk_order_.clear();
  limits_.clear();
}

}  // namespace isolens::kernels::cuda
