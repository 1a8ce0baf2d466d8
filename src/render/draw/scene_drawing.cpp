#include "render/draw/scene_drawing.h"

#include <numeric>

#include "render/draw/kernel_inputs.h"

namespace isolens {

void SceneDrawing::queue_all(const kernels::Viewport& viewport, kernels::Fragment* fragments) const {
  std::vector<uint32_t> all(raster.batches.size());
  std::iota(all.begin(), all.end(), 0);
  queue(all, viewport, fragments);
}

void SceneDrawing::queue(std::span<const uint32_t> chosen, const kernels::Viewport& viewport,
                         kernels::Fragment* fragments) const {
  uint32_t number = first_batch();
  if (chosen.empty() || number != 0) backend.draw({}, 0, viewport, fragments);
  const std::vector<ScenePart> parts = scene_parts(scene);
  for (const uint32_t index : chosen) {
    kernels::Batch batch = raster.batches[index];
    if (index < parts.size()) {
      surfaces.for_each_piece(scene, parts[index].surface, [&](const MeshPiece& piece) {
        backend.draw(piece.in(batch), number, viewport, fragments);
      });
    } else {
      batch.mesh = props.view(raster.props[index - parts.size()]);
      backend.draw(batch, number, viewport, fragments);
    }
    ++number;
  }
}

}  // namespace isolens
