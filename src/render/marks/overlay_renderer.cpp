#include "render/marks/overlay_renderer.h"

#include <algorithm>
#include <utility>

#include "render/marks/overlays.h"

namespace isolens {

OverlayRenderer::Loaded::Loaded(Scene scene, const std::shared_ptr<kernels::Memory>& memory)
    : mark(std::move(scene)), sprites(memory) {
  sprites.load(overlay_sprites(mark));
}

void OverlayRenderer::load(const std::vector<Scene>& marks) {
  std::list<Loaded> earlier = std::exchange(loaded_, {});
  for (const Scene& mark : marks) {
    const auto kept = std::ranges::find(earlier, mark, &Loaded::mark);
    if (kept == earlier.end()) {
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
