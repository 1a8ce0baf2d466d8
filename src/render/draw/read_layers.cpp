#include "render/draw/read_layers.h"

#include <algorithm>

#include "base/host_memory.h"
#include "kernels/shared/raster/screen.h"
#include "render/draw/lens.h"
#include "render/draw/view_inputs.h"

namespace isolens {
namespace {

using kernels::Primitive;

/// Inserts one surface's band, which starts at `first_slot`, behind whatever is as near.
void merge_band(const FragmentLayers& band, uint32_t id_offset, size_t first_slot, FragmentLayers& all) {
  const auto move_slot = [&](const FragmentLayers& from, size_t source, size_t target) {
    all.index[target] = from.index[source];
    all.zbuf[target] = from.zbuf[source];
    all.dists[target] = from.dists[source];
    if (!all.bary.empty()) all.bary[target] = from.bary[source];
  };
  for (size_t front = 0; front < band.index.size(); front += all.layers) {
    size_t slot = first_slot + front;
    const size_t end = slot + all.layers;
    for (size_t source = front; source < front + all.layers && band.index[source] >= 0; ++source) {
      while (slot < end && all.index[slot] >= 0 && all.zbuf[slot] <= band.zbuf[source]) ++slot;
      if (slot == end) break;
      for (size_t later = all.index[slot] >= 0 ? end - 1 : slot; later > slot; --later)
        move_slot(all, later - 1, later);
      move_slot(band, source, slot);
      all.index[slot++] = static_cast<int32_t>(band.index[source] + id_offset);
    }
  }
}

}  // namespace

FragmentLayers read_layers(RenderContext& context, const Scene& scene, const kernels::PixelRect& rect,
                           size_t band_fragments) {
  kernels::Backend& backend = context.backend;
  const kernels::Viewport viewport{scene.width, scene.height, rect, 1, layer_count(scene)};
  kernels::check_viewport(viewport);
  const Primitive primitive = scene.mode == DrawMode::points ? Primitive::points : Primitive::triangles;
  const size_t bary_per_slot = primitive == Primitive::triangles ? 1 : 0;
  const size_t slots = viewport.fragment_count();
  require_host_memory(slots * (3 * sizeof(float) + bary_per_slot * sizeof(kernels::Float3)),
                      "the fragment arrays");
  FragmentLayers all{rect.width(),
                     rect.height(),
                     viewport.layers,
                     primitive,
                     std::vector<int32_t>(slots, -1),
                     std::vector<float>(slots, -1),
                     std::vector<kernels::Float3>(slots * bary_per_slot, {-1, -1, -1}),
                     std::vector<float>(slots, -1)};

  const size_t row_slots = slots / rect.height();
  const int band_rows = rows_in_band(viewport, band_fragments);
  const kernels::Buffer<int32_t> index(backend.memory(), row_slots * band_rows);
  const kernels::Buffer<float> zbuf(backend.memory(), index.capacity());
  const kernels::Buffer<kernels::Float3> bary(backend.memory(), index.capacity() * bary_per_slot);
  const kernels::Buffer<float> dists(backend.memory(), index.capacity());

  const Lens lens(scene);
  uint64_t first_index = 0;
  const auto add_batch = [&](const kernels::Batch& batch) {
    for (int top = rect.top; top < rect.bottom; top += band_rows) {
      kernels::Viewport band = viewport;
      band.rect = rect.overlap({rect.left, top, rect.right, top + band_rows});
      backend.run(
          [&] { backend.rasterize(batch, band, {index.data(), zbuf.data(), bary.data(), dists.data()}); });
      const size_t count = band.fragment_count();
      merge_band({.index = index.download(count),
                  .zbuf = zbuf.download(count),
                  .bary = bary.download(count * bary_per_slot),
                  .dists = dists.download(count)},
                 static_cast<uint32_t>(first_index) + batch.id_offset, row_slots * (top - rect.top), all);
    }
  };
  const DrawList list = build_draw_list(scene);
  for (const Draw& draw : list.draws) {
    if (draw.primitive != primitive) continue;
    const kernels::Batch whole = lens.batch(draw.index_to_world, primitive);
    MeshCounts counts;
    if (const auto* const mesh = std::get_if<SurfaceMesh>(&draw.geometry)) {
      context.surfaces.for_each_part(scene, mesh->surface,
                                     [&](const DeviceMeshPart& part) { add_batch(part.in(whole)); });
      counts = context.surfaces.known_counts(mesh->surface).value_or(MeshCounts{});
    } else if (const auto* const labels = std::get_if<LabelMesh>(&draw.geometry);
               labels != nullptr && has_camera_view(scene.view())) {
      context.labels.for_each_batch(*labels, whole, false, add_batch);
      counts = context.labels.counts(*labels);
    }
    first_index += primitive == Primitive::triangles ? counts.faces : counts.vertices;
    if (first_index > kernels::DeviceMesh::max_count)
      throw kernels::BackendError("fragment arrays number fewer than 2^31 faces or points");
  }
  for (size_t slot = 0; slot < slots; ++slot) {
    if (all.index[slot] >= 0) all.zbuf[slot] = static_cast<float>(all.zbuf[slot] * lens.depth_unit());
  }
  return all;
}

}  // namespace isolens
