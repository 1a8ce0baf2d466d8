#include "render/views/picture_renderer.h"

#include <algorithm>
#include <utility>

#include "kernels/shared/element_job.h"
#include "kernels/shared/shade/blend_sprite.h"
#include "scene/views/framing.h"

namespace isolens {

Change PictureRenderer::choose(const Scene& scene) {
  Layout layout{.picture = {0, 0, scene.width, scene.height},
                .background = scene.background,
                .marks = picture_marks(scene)};
  Change change = Change::none;
  const std::vector<kernels::PixelRect> places = view_places(scene);
  for (size_t view = 0; view < places.size(); ++view) {
    const kernels::PixelRect& place = places[view];
    if (place.empty()) continue;
    if (views_.size() == layout.places.size()) views_.emplace_back(context_);
    change = std::max(change, views_[layout.places.size()].choose(isolate_view(scene, view, place)));
    layout.places.push_back(place);
  }
  while (views_.size() > layout.places.size()) views_.pop_back();
  context_.built.drop_unused();
  // Only a view would notice that the surfaces, and so the counts, have changed.
  if (layout != layout_ || views_.empty() ||
      (change == Change::slices && !(layout.is_one_view() && layout.marks.empty())))
    change = Change::all;
  layout_ = std::move(layout);
  return change;
}

uint64_t PictureRenderer::draw_rows(int top, int bottom, Colour* pixels) {
  const uint64_t truncated = draw_views(top, bottom, pixels);
  overlays_.load(layout_.marks);
  if (!layout_.marks.empty())
    context_.backend.run([&] { overlays_.queue(layout_.picture.right, top, bottom, pixels); });
  return truncated;
}

uint64_t PictureRenderer::draw_views(int top, int bottom, Colour* pixels) {
  if (layout_.is_one_view()) return views_.front().draw_rows(top, bottom, pixels);

  const kernels::PixelRect band{0, top, layout_.picture.right, bottom};
  fill_with_background(band.area(), pixels);
  uint64_t truncated = 0;
  for (size_t view = 0; view < views_.size(); ++view) {
    const kernels::PixelRect& place = layout_.places[view];
    const kernels::PixelRect part = place.overlap(band);
    if (part.empty()) continue;
    Colour* const rows = view_rows_.reserve(part.area());
    truncated += views_[view].draw_rows(part.top - place.top, part.bottom - place.top, rows);
    // Blending copies exactly, since a view is opaque wherever the background is.
    Colour* const first = pixels + static_cast<size_t>(part.top - top) * band.width() + part.left;
    context_.backend.run([&] {
      context_.backend.for_each(part.area(), {kernels::BlendSprite{rows, part.width(), first, band.width()}});
    });
  }
  return truncated;
}

bool PictureRenderer::keeps_fragments() const {
  return std::ranges::all_of(views_, &ViewRenderer::keeps_fragments);
}

bool PictureRenderer::needs_meshes() const {
  return std::ranges::any_of(views_, &ViewRenderer::needs_meshes);
}

void PictureRenderer::fill_with_background(size_t count, Colour* pixels) const {
  // Each copy doubles what is filled, so few are needed.
  kernels::Memory& memory = *context_.backend.memory();
  memory.copy(pixels, &layout_.background, sizeof(Colour));
  for (size_t filled = 1; filled < count; filled *= 2)
    memory.copy(pixels + filled, pixels, std::min(filled, count - filled) * sizeof(Colour));
}

void PictureRenderer::trim() {
  for (ViewRenderer& view : views_) view.trim();
  view_rows_.clear();
  overlays_.load({});
}

}  // namespace isolens
