#include "render/draw/band_renderer.h"

#include <algorithm>

#include "kernels/shared/shade/feather.h"
#include "kernels/shared/shade/inspect.h"

namespace isolens {
namespace {

bool do_all_occlude(const RasterInputs& raster) {
  return std::ranges::all_of(raster.draws, &RasterDraw::casts_occlusion);
}

/// The samples that occlusion is found from. They are the picture's own when these can serve.
int occlusion_samples(const RasterInputs& raster) {
  return do_all_occlude(raster) && raster.viewport.layers == 1 ? raster.viewport.samples : 1;
}

}  // namespace

Band::Band(const RasterInputs& raster, int first_row, int end_row)
    : top(first_row), bottom(end_row), viewport(raster.viewport) {
  viewport.rect = viewport.rect.overlap({0, top - raster.margin, viewport.width, bottom + raster.margin});
}

void BandRenderer::prepare(const DrawQueue& draws, const Band& band, const ShadeInputs& shade) {
  volumes_.prepare(shade.volumes);
  has_fragments_ = !draws.raster.draws.empty() || shade.volumes.draws.empty();
  if (has_fragments_) fragments_.reserve(band.viewport.fragment_count(), band.viewport.fragment_count() / 8);
  std::vector<kernels::Material> materials(draws.first_batch());
  materials.insert(materials.end(), shade.materials.begin(), shade.materials.end());
  // The kernels are given a material even when nothing is drawn.
  if (materials.empty()) materials.emplace_back();
  if (materials != uploaded_materials_) {
    uploaded_materials_.clear();
    materials_.upload(materials);
    uploaded_materials_ = std::move(materials);
  }
  if (draws.raster.has_occlusion()) occlusion_.prepare(draws.raster.occlusion_grid);
  style_ = device_style_.load(shade.style, occlusion_, draws.first_batch());
  overlays_.load(shade.marks);
}

/// Draws the whole image's occluders through the band's fragments, as many rows at a time as they hold.
void BandRenderer::queue_occlusion(const DrawQueue& draws, const Band& band) {
  const kernels::Viewport whole =
      kernels::Viewport::whole(band.viewport.width, band.viewport.height, occlusion_samples(draws.raster));
  const int rows = rows_in_band(whole, band.viewport.fragment_count());
  for (int top = 0; top < whole.height; top += rows) {
    kernels::Viewport part = whole;
    part.rect = whole.rect.overlap({0, top, whole.width, top + rows});
    draws.queue(DrawQueue::Choice::occluders, part, fragments_.data());
    occlusion_.queue_band(fragments_.data(), part);
  }
}

void BandRenderer::queue_fragments(const DrawQueue& draws, const Band& band) {
  if (!has_fragments_) return;
  const RasterInputs& raster = draws.raster;
  const bool needs_occlusion = band.top == 0 && raster.has_occlusion();
  const bool shows_occluders = band.viewport == raster.viewport && do_all_occlude(raster) &&
                               occlusion_samples(raster) == raster.viewport.samples;
  if (needs_occlusion && !shows_occluders) queue_occlusion(draws, band);
  draws.queue(DrawQueue::Choice::all, band.viewport, fragments_.data());
  if (needs_occlusion && shows_occluders) occlusion_.queue_band(fragments_.data(), band.viewport);
  if (raster.softness == 0) return;
  const size_t samples = band.viewport.sample_count();
  const kernels::Feathering feathering{fragments_.data(), band.viewport, raster.softness,
                                       feather_steps_.reserve(samples)};
  backend_.for_each(samples, {kernels::FindCoveredInRow{feathering}});
  backend_.for_each(samples, {kernels::CopyNearestCovered{feathering}});
}

void BandRenderer::queue_pixels(const ShadeInputs& shade, const Band& band, Colour* pixels) {
  kernels::Shading shading{.fragments = has_fragments_ ? fragments_.data() : nullptr,
                           .viewport = band.viewport,
                           .materials = materials_.data(),
                           .backdrop = shade.backdrop,
                           .margin_above = band.top - band.viewport.rect.top,
                           .margin_below = band.viewport.rect.bottom - band.bottom,
                           .pixels = pixels,
                           .compositor = shade.compositor,
                           .shown_layers = shade.shown_layers,
                           .style = style_};
  if (shade.counts_truncated) {
    shading.starved_pixels = truncated_pixels_.data();
    backend_.memory()->clear(shading.starved_pixels, sizeof(uint32_t));
  }
  if (!shade.volumes.draws.empty()) {
    volumes_.queue(shading);
  } else if (shade.inspection == Inspection::none) {
    backend_.shade(shading);
  } else {
    backend_.for_each(shading.pixel_count(),
                      {kernels::InspectPixel{shading, shade.inspection, shade.inspected_layer,
                                             shade.depth_range.x, shade.depth_range.y}});
  }

  overlays_.queue(band.viewport.width, band.top, band.bottom, pixels);
}

uint32_t BandRenderer::truncated_pixels(const ShadeInputs& shade) const {
  return shade.counts_truncated ? truncated_pixels_.download(1).front() : 0;
}

}  // namespace isolens
