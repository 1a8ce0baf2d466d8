#include "render/views/view_renderer.h"

#include <cmath>
#include <utility>

#include "render/draw/lens.h"
#include "scene/views/framing.h"

namespace isolens {
namespace {

/// Where slices fill the view, only what lies on them is left.
DrawList draws_of_camera(const Scene& scene) {
  DrawList list = build_draw_list(scene);
  if (!has_camera_view(scene.view())) {
    list.draws.clear();
    list.volumes.clear();
  }
  return list;
}

/// Returns the depth of what adds most to one pixel. The nearest fragment counts as opaque.
float depth_among_volumes(RenderContext& context, VolumeInputs volumes, const kernels::Viewport& viewport,
                          const kernels::Fragment* nearest, size_t batches) {
  for (VolumeDraw& draw : volumes.draws) draw.rendering.light = VolumeLight::none;
  VolumeMarcher marcher(context.backend, context.fields);
  marcher.prepare(volumes);
  const auto memory = context.backend.memory();
  kernels::Buffer<kernels::Material> materials(memory);
  materials.upload(std::vector<kernels::Material>(batches + 1));
  const kernels::Buffer<Colour> pixel(memory, 1);
  const kernels::Buffer<float> depth(memory, 1);
  context.backend.run([&] {
    marcher.queue(
        {.fragments = nearest, .viewport = viewport, .materials = materials.data(), .pixels = pixel.data()},
        depth.data());
  });
  return depth.download(1).front();
}

}  // namespace

Change ViewRenderer::choose(Scene scene) {
  DrawList list = draws_of_camera(scene);
  for (Draw& draw : list.draws) {
    if (const auto* const mesh = std::get_if<LabelMesh>(&draw.geometry))
      draw.palette = context_.labels.palette(*mesh);
  }
  ViewInputs inputs = view_inputs(scene, list);
  if (!list.volumes.empty()) inputs.shade.volumes.plan = context_.detail.plan();
  if (std::ranges::any_of(list.draws, [](const Draw& draw) { return draw.slice.volume != nullptr; })) {
    inputs.shade.style.overlays = overlay_sources(scene, list, context_.labels, false);
    inputs.shade.style.view_to_world = Lens(scene).view_to_world();
  }
  for (const Draw& draw : list.draws) {
    if (const auto* const recipe = std::get_if<MeshRecipe>(&draw.geometry)) context_.built.keep(*recipe);
  }
  const bool has_new_slices = slices_.choose(scene, list, context_.surfaces.generation());
  // Both only rise, so their sum changes whenever one does.
  const uint64_t generation = context_.surfaces.generation() + context_.labels.generation();
  const bool has_new_fragments = generation_ != generation || inputs.raster != inputs_.raster;
  // Where the slices have shrunk, the 3D view shows again.
  const bool has_new_pixels =
      has_new_fragments || inputs.shade != inputs_.shade || view_rect(scene) != view_rect(scene_);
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
  context_.surfaces.load(Purpose::picture);
  const DrawQueue draws{context_.backend, context_.surfaces, context_.labels, context_.built, scene_, raster};
  draws.load_meshes();
  if (!band_renderer_) band_renderer_.emplace(context_.backend, occlusion_, context_.fields, context_.labels);
  band_renderer_->prepare(draws, band, shade);
  context_.extract_and(needs_meshes() ? Purpose::meshes : Purpose::picture, [&] {
    if (rasterizes) band_renderer_->queue_fragments(draws, band);
    context_.timer.mark(StageTimer::before_shade);
    band_renderer_->queue_pixels(shade, band, pixels);
    context_.timer.mark(StageTimer::after_shade);
  });
  has_all_fragments_ = is_whole && !raster.draws.empty();
  context_.timer.note_band(rasterizes);
  slices_.draw(context_.surfaces, scene_, top, bottom, pixels);
  return band_renderer_->truncated_pixels(shade);
}

bool ViewRenderer::needs_meshes() const {
  return scene_.inspection == Inspection::id || slices_.has_contours();
}

void ViewRenderer::draw_slices(Colour* pixels) {
  if (slices_.has_contours()) context_.extract();
  slices_.draw(context_.surfaces, scene_, 0, scene_.height, pixels);
}

void ViewRenderer::trim() {
  has_all_fragments_ = false;
  band_renderer_.reset();
  slices_.trim();
}

std::optional<glm::dvec3> pick_in_view(RenderContext& context, const Scene& scene, glm::ivec2 pixel) {
  context.extract(Purpose::pick);
  auto [raster, shade] = view_inputs(scene, draws_of_camera(scene));
  // Only depths are read, and false ids would need whole meshes.
  for (RasterDraw& draw : raster.draws) draw.batch.inspection = Inspection::none;
  const DrawQueue draws{context.backend, context.surfaces, context.labels, context.built,
                        scene,           raster,           Purpose::pick};
  draws.load_meshes();
  const kernels::Buffer<kernels::Fragment> nearest(context.backend.memory(), 1);
  const kernels::Viewport viewport{scene.width, scene.height, {pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}};
  context.backend.run([&] { draws.queue(DrawQueue::Choice::all, viewport, nearest.data()); });
  float depth = nearest.download(1).front().depth;
  if (!shade.volumes.draws.empty())
    depth = depth_among_volumes(context, shade.volumes, viewport, nearest.data(),
                                draws.first_batch() + raster.draws.size());
  if (!std::isfinite(depth)) return std::nullopt;
  return Lens(scene).world_position(pixel, depth);
}

}  // namespace isolens
