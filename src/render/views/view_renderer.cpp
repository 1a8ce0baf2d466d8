#include "render/views/view_renderer.h"

#include <cmath>
#include <utility>

#include "render/draw/lens.h"

namespace isolens {

Change ViewRenderer::choose(Scene scene) {
  const DrawList list = build_draw_list(scene);
  ViewInputs inputs = view_inputs(scene, list);
  for (const Draw& draw : list.draws) {
    if (const auto* const recipe = std::get_if<MeshRecipe>(&draw.geometry)) context_.built.keep(*recipe);
  }
  const uint64_t generation = context_.surfaces.generation();
  const bool has_new_slices = slices_.choose(scene, list.contours, generation);
  const bool has_new_fragments = generation_ != generation || inputs.raster != inputs_.raster;
  const bool has_new_pixels = has_new_fragments || inputs.shade != inputs_.shade;
  has_all_fragments_ &= !has_new_fragments;
  generation_ = generation;
  inputs_ = std::move(inputs);
  scene_ = std::move(scene);
  if (has_new_pixels) return Change::all;
  return has_new_slices ? Change::slices : Change::none;
}

uint64_t ViewRenderer::draw_rows(int top, int bottom, Colour* pixels) {
  const auto& [raster, shade] = inputs_;
  const Band band(raster, top, bottom);
  const bool is_whole = bottom - top == scene_.height;
  const bool rasterizes = !std::exchange(has_all_fragments_, false) || !is_whole;
  // The volumes are loaded first, since they are the largest arrays and the last that could be done without.
  context_.surfaces.load();
  const DrawQueue draws{context_.backend, context_.surfaces, context_.built, scene_, raster};
  draws.load_meshes();
  if (!band_renderer_) band_renderer_.emplace(context_.backend, occlusion_);
  band_renderer_->prepare(draws, band, shade);
  context_.extract_and([&] {
    if (rasterizes) band_renderer_->queue_fragments(draws, band);
    context_.timer.mark(StageTimer::before_shade);
    band_renderer_->queue_pixels(shade, band, pixels);
    context_.timer.mark(StageTimer::after_shade);
  });
  has_all_fragments_ = is_whole;
  context_.timer.note_band(rasterizes);
  slices_.draw(context_.surfaces, scene_, top, bottom, pixels);
  return band_renderer_->truncated_pixels(shade);
}

void ViewRenderer::draw_slices(Colour* pixels) {
  slices_.draw(context_.surfaces, scene_, 0, scene_.height, pixels);
}

void ViewRenderer::trim() {
  has_all_fragments_ = false;
  band_renderer_.reset();
  slices_.trim();
}

std::optional<glm::dvec3> pick_in_view(RenderContext& context, const Scene& scene, glm::ivec2 pixel) {
  context.extract();
  const RasterInputs raster = view_inputs(scene, build_draw_list(scene)).raster;
  const DrawQueue draws{context.backend, context.surfaces, context.built, scene, raster};
  draws.load_meshes();
  const kernels::Buffer<kernels::Fragment> nearest(context.backend.memory(), 1);
  const kernels::Viewport viewport{scene.width, scene.height, {pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}};
  context.backend.run([&] { draws.queue(DrawQueue::Choice::all, viewport, nearest.data()); });
  const float depth = nearest.download(1).front().depth;
  if (!std::isfinite(depth)) return std::nullopt;
  return Lens(scene).world_position(pixel, depth);
}

}  // namespace isolens
