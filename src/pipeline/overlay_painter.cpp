#include "pipeline/overlay_painter.h"

#include <algorithm>
#include <utility>

#include "core/overlays.h"
#include "kernels/shared/element_job.h"

namespace isolens {

OverlayPainter::Loaded::Loaded(Scene scene, const std::shared_ptr<kernels::Memory>& memory)
    : mark(std::move(scene)), patches(overlay_patches(mark)), pixels(memory) {
  std::vector<Colour> all;
  for (const Patch& patch : patches)
    all.insert(all.end(), patch.image.pixels.begin(), patch.image.pixels.end());
  pixels.upload(all);
}

void OverlayPainter::load(const std::vector<Scene>& marks) {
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

void OverlayPainter::queue(int width, int top, int bottom, Colour* pixels) const {
  for (const Loaded& loaded : loaded_) {
    const Colour* source = loaded.pixels.data();
    for (const auto& [x, y, image] : loaded.patches) {
      const int first = std::max(y, top);
      if (const int rows = std::min(y + image.height, bottom) - first; rows > 0) {
        backend_.for_each(
            static_cast<size_t>(rows) * image.width,
            {kernels::BlendPatch{source + static_cast<size_t>(first - y) * image.width, image.width,
                                 pixels + static_cast<size_t>(first - top) * width + x, width}});
      }
      source += image.pixels.size();
    }
  }
}

}  // namespace isolens
