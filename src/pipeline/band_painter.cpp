#include "pipeline/band_painter.h"

#include <algorithm>
#include <cmath>

#include "kernels/shared/element_job.h"
#include "pipeline/kernel_inputs.h"

namespace isolens {
namespace {

template <class T>
void upload_if_new(std::vector<T> values, std::vector<T>& uploaded, kernels::Buffer<T>& buffer) {
  if (values == uploaded) return;
  uploaded.clear();
  buffer.upload(values);
  uploaded = std::move(values);
}

}  // namespace

void queue_batches(kernels::Backend& backend, SurfaceCache& surfaces, const Scene& scene,
                   const std::vector<kernels::Batch>& batches, const kernels::Viewport& viewport,
                   kernels::Fragment* fragments) {
  // Batch 0 starts afresh, so slabs, which share their surface's batch, count from 1.
  const uint32_t first_index = surfaces.is_streaming() ? 1 : 0;
  if (batches.empty() || first_index != 0) backend.draw({}, 0, viewport, fragments);
  const std::vector<ScenePart> parts = scene_parts(scene);
  for (uint32_t index = 0; index < batches.size(); ++index) {
    surfaces.for_each_piece(scene, parts[index].surface, [&](const MeshPiece& piece) {
      backend.draw(piece.in(batches[index]), first_index + index, viewport, fragments);
    });
  }
}

Band::Band(const RasterInputs& raster, int first_row, size_t max_fragments)
    : top(first_row),
      bottom(std::min(top + rows_in_band(raster.viewport, max_fragments), raster.viewport.height)),
      viewport(raster.viewport) {
  const auto margin = static_cast<int>(std::ceil(raster.softness));
  viewport.rect = viewport.rect.overlap({0, top - margin, viewport.width, bottom + margin});
}

void BandPainter::prepare(const Band& band, const ShadeInputs& shade) {
  fragments_.reserve(band.viewport.fragment_count(), band.viewport.fragment_count() / 8);
  upload_if_new(shade.materials, uploaded_materials_, materials_);
  std::vector<Colour> patch_pixels;
  for (const Patch& patch : shade.patches)
    patch_pixels.insert(patch_pixels.end(), patch.image.pixels.begin(), patch.image.pixels.end());
  upload_if_new(std::move(patch_pixels), uploaded_patch_pixels_, patch_pixels_);
}

void BandPainter::queue_fragments(SurfaceCache& surfaces, const Scene& scene, const RasterInputs& raster,
                                  const Band& band) {
  queue_batches(backend_, surfaces, scene, raster.batches, band.viewport, fragments_.data());
  if (raster.softness == 0) return;
  const size_t samples = band.viewport.sample_count();
  const kernels::Feathering feathering{fragments_.data(), band.viewport, raster.softness,
                                       feather_steps_.reserve(samples)};
  backend_.for_each(samples, {kernels::FindCoveredInRow{feathering}});
  backend_.for_each(samples, {kernels::CopyNearestCovered{feathering}});
}

void BandPainter::queue_pixels(const ShadeInputs& shade, const Band& band, Colour* pixels) {
  kernels::Shading shading{.fragments = fragments_.data(),
                           .viewport = band.viewport,
                           .materials = materials_.data(),
                           .backdrop = shade.backdrop,
                           .margin_above = band.top - band.viewport.rect.top,
                           .margin_below = band.viewport.rect.bottom - band.bottom,
                           .pixels = pixels,
                           .compositor = shade.compositor,
                           .shown_layers = shade.shown_layers};
  if (shade.counts_starved) {
    shading.starved_pixels = starved_pixels_.data();
    backend_.memory()->clear(shading.starved_pixels, sizeof(uint32_t));
  }
  if (shade.inspection == Inspection::none) {
    backend_.shade(shading);
  } else {
    backend_.for_each(shading.pixel_count(),
                      {kernels::InspectPixel{shading, shade.inspection, shade.inspected_layer,
                                             shade.depth_range.x, shade.depth_range.y}});
  }

  const Colour* source = patch_pixels_.data();
  for (const auto& [x, y, image] : shade.patches) {
    const int top = std::max(y, band.top);
    const int rows = std::min(y + image.height, band.bottom) - top;
    if (rows > 0) {
      backend_.for_each(
          static_cast<size_t>(rows) * image.width,
          {kernels::BlendPatch{source + static_cast<size_t>(top - y) * image.width, image.width,
                               pixels + static_cast<size_t>(top - band.top) * band.viewport.width + x,
                               band.viewport.width}});
    }
    source += image.pixels.size();
  }
}

uint32_t BandPainter::starved_pixels(const ShadeInputs& shade) const {
  return shade.counts_starved ? starved_pixels_.download(1).front() : 0;
}

}  // namespace isolens
