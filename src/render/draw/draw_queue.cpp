#include "render/draw/draw_queue.h"

namespace isolens {

void DrawQueue::load_meshes() const {
  for (const RasterDraw& draw : raster.draws) {
    if (const auto* const recipe = std::get_if<MeshRecipe>(&draw.geometry)) built.get(*recipe);
  }
}

void DrawQueue::queue_surface(size_t surface, const RasterDraw& draw, uint32_t number,
                              const kernels::Viewport& viewport, kernels::Fragment* fragments) const {
  const bool marks_caps = draw.materials > 1;
  if (draw.batch.inspection != Inspection::id && surfaces.skips_bricks(surface, purpose)) {
    backend.draw_visible(surfaces.visible_draw(surface, purpose, draw.batch, marks_caps), number, viewport,
                         fragments);
    return;
  }
  surfaces.for_each_part(scene, surface, [&](const DeviceMeshPart& part) {
    kernels::Batch batch = part.in(draw.batch);
    if (marks_caps) batch.vertex_codes = surfaces.queue_cap_codes(surface, part.mesh);
    backend.draw(batch, number, viewport, fragments);
  });
}

void DrawQueue::queue(Choice choice, const kernels::Viewport& viewport, kernels::Fragment* fragments) const {
  uint32_t number = first_batch();
  if (raster.draws.empty() || number != 0) backend.draw({}, 0, viewport, fragments);
  for (const RasterDraw& draw : raster.draws) {
    if (choice == Choice::occluders && !draw.casts_occlusion) continue;
    if (const auto* const mesh = std::get_if<SurfaceMesh>(&draw.geometry)) {
      queue_surface(mesh->surface, draw, number, viewport, fragments);
    } else if (const auto* const layer = std::get_if<LabelMesh>(&draw.geometry)) {
      labels.for_each_batch(*layer, draw.batch, draw.palette != nullptr, [&](const kernels::Batch& batch) {
        backend.draw(batch, number, viewport, fragments);
      });
    } else {
      kernels::Batch batch = draw.batch;
      batch.mesh = built.get(std::get<MeshRecipe>(draw.geometry));
      backend.draw(batch, number, viewport, fragments);
    }
    number += draw.materials;
  }
}

}  // namespace isolens
