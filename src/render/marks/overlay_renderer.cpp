#include "render/marks/overlay_renderer.h"

#include <algorithm>
#include <utility>

namespace isolens {

OverlayRenderer::Loaded::Loaded(Mark drawn, const std::shared_ptr<kernels::Memory>& memory)
    : mark(std::move(drawn)), sprites(memory) {
  sprites.load(sprites_of(mark));
}

void OverlayRenderer::load(const std::vector<Mark>& marks) {
  constexpr int search_depth = 32;
  std::list<Loaded> earlier = std::exchange(loaded_, {});
  for (const Mark& mark : marks) {
    // A mark is looked for only where it would be if a few had come or gone, which keeps this linear.
    const auto end = std::ranges::next(earlier.begin(), search_depth, earlier.end());
    const auto kept = std::ranges::find(earlier.begin(), end, mark, &Loaded::mark);
    if (kept == end) {
      loaded_.emplace_back(mark, backend_.memory());
    } else {
      loaded_.splice(loaded_.end(), earlier, kept);
    }
  }
}

void OverlayRenderer::queue(int width, int top, int bottom, Colour* pixels) const {
  for (const Loaded& loaded : loaded_) loaded.sprites.queue(backend_, {0, top, width, bottom}, pixels);
}

}  // namespace isolens
