#include "render/memory_retry.h"

#include <fmt/format.h>

#include "render/draw/occlusion_map.h"
#include "render/draw/view_inputs.h"
#include "scene/views/framing.h"

namespace isolens {
namespace {

/// This covers a fragment, and the rasterizer's key for it.
constexpr size_t bytes_per_fragment = 24;
/// Thinner bands cost less time than slabs, so a band that takes over a third of what is wanted shrinks
/// first.
constexpr size_t large_band_divisor = 3;

/// The frames that give colours or are rendered do not stream, but the CPU reads them in place.
size_t whole_frame_bytes(const Scene& scene, const kernels::Memory& memory) {
  // A rendered frame's macro cells take 10 bytes for every 64 voxels at most.
  constexpr size_t voxels_per_byte = 6;
  const auto copy_of = [&](SourceId source) {
    return memory.is_host() ? 0 : scene.volume(source)->bytes_per_frame();
  };
  size_t bytes = scene.colouring.by == ColourBy::volume ? copy_of(scene.colouring.source) : 0;
  for (const VolumeRendering& rendering : scene.renderings()) {
    if (rendering.visible)
      bytes +=
          copy_of(rendering.source) + scene.volume(rendering.source)->voxels_per_frame() / voxels_per_byte;
  }
  return bytes;
}

}  // namespace

void MemoryRetry::make_room(const Demand& demand, const kernels::OutOfMemory& refused) {
  const size_t wanted = context_.backend.memory()->used() + refused.bytes();
  trim_();
  context_.backend.trim();
  if (context_.fields.do_without_normals()) return;
  const int rows = rows_in_band(demand.viewport, band_fragments_);
  const size_t row_fragments = demand.viewport.fragment_count() / demand.viewport.rect.height();
  const size_t row_bytes = row_fragments * bytes_per_fragment;
  const bool is_band_large = rows > 1 && rows * row_bytes > wanted / large_band_divisor;
  if (!is_band_large && context_.detail.make_room()) {
    if (context_.detail.keeps_meshes()) return;
    context_.surfaces.drop_tiled_meshes();
    context_.labels.drop_tiled_meshes();
    return;
  }
  if (!is_band_large && context_.surfaces.thin_slabs()) return;
  band_fragments_ = rows / 2 * row_fragments;
  if (rows == 1) give_up(demand, row_bytes, refused);
}

void MemoryRetry::give_up(const Demand& demand, size_t row_bytes, const kernels::OutOfMemory& refused) {
  const kernels::Memory& memory = *context_.backend.memory();
  if (!context_.detail.plan()->trees.empty()) {
    start_over();
    throw kernels::OutOfMemory(
        fmt::format("out of memory: the {} back end has {} MiB, which is too little for a detail of {} MiB; "
                    "lower the detail",
                    context_.backend.name(), (memory.available() + memory.used()) >> 20, demand.scene.detail),
        detail_bytes(demand.scene));
  }
  size_t picture_bytes = demand.image_bytes;
  const std::vector<kernels::PixelRect> places = view_places(demand.scene);
  for (size_t view = 0; view < places.size(); ++view) {
    if (places[view].empty()) continue;
    const Scene alone = isolate_view(demand.scene, view, places[view]);
    const RasterInputs raster = view_inputs(alone, build_draw_list(alone)).raster;
    picture_bytes += OcclusionMap::bytes_for(raster.occlusion_grid) + (1 + 2 * raster.margin) * row_bytes;
  }
  // These arrays are allocated with an eighth to spare.
  const size_t needed =
      least_slab_memory(demand.scene) + whole_frame_bytes(demand.scene, memory) + picture_bytes * 9 / 8;
  const size_t available = memory.available() + memory.used();
  const bool has_labels = !demand.scene.label_maps().empty();
  context_.labels.choose({});
  context_.fields.choose({});
  context_.surfaces.choose({});
  start_over();
  // It was the driver that lacked memory, and no count of our arrays would explain that.
  if (refused.bytes() == 0) throw kernels::OutOfMemory(refused.what(), 0);
  if (has_labels) {
    throw kernels::OutOfMemory(
        fmt::format("out of memory: a label map and its mesh are held whole, and the {} back end has {} MiB. "
                    "Show fewer labels, or crop them; the exact style also takes less",
                    context_.backend.name(), available >> 20),
        needed);
  }
  throw kernels::OutOfMemory(
      fmt::format(
          "out of memory: even in the thinnest slabs this needs about {} MiB, and the {} back end has {} MiB",
          (needed >> 20) + 1, context_.backend.name(), available >> 20),
      needed);
}

}  // namespace isolens
