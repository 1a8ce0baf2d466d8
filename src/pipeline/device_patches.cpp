#include "pipeline/device_patches.h"

#include <utility>

#include "kernels/shared/element_job.h"

namespace isolens {

void DevicePatches::load(std::vector<Patch> patches) {
  patches_.clear();
  std::vector<Colour> all;
  for (const Patch& patch : patches)
    all.insert(all.end(), patch.image.pixels.begin(), patch.image.pixels.end());
  if (!all.empty()) pixels_.upload(all);
  patches_ = std::move(patches);
}

void DevicePatches::clear() {
  patches_.clear();
  pixels_.clear();
}

void DevicePatches::queue(kernels::Backend& backend, const kernels::PixelRect& rect, Colour* target) const {
  const Colour* source = pixels_.data();
  for (const auto& [x, y, image] : patches_) {
    if (const kernels::PixelRect part = rect.overlap({x, y, x + image.width, y + image.height});
        !part.empty()) {
      Colour* const first =
          target + static_cast<size_t>(part.top - rect.top) * rect.width() + (x - rect.left);
      backend.for_each(part.area(),
                       {kernels::BlendPatch{source + static_cast<size_t>(part.top - y) * image.width,
                                            image.width, first, rect.width()}});
    }
    source += image.pixels.size();
  }
}

}  // namespace isolens
