#include "render/marks/device_sprites.h"

#include <utility>

#include "kernels/shared/shade/blend_sprite.h"

namespace isolens {

void DeviceSprites::load(std::vector<Sprite> sprites) {
  sprites_.clear();
  std::vector<Colour> all;
  for (const Sprite& sprite : sprites)
    all.insert(all.end(), sprite.image.pixels.begin(), sprite.image.pixels.end());
  if (!all.empty()) pixels_.upload(all);
  sprites_ = std::move(sprites);
}

void DeviceSprites::clear() {
  sprites_.clear();
  pixels_.clear();
}

void DeviceSprites::queue(kernels::Backend& backend, const kernels::PixelRect& rect, Colour* target) const {
  const Colour* source = pixels_.data();
  for (const auto& [x, y, image] : sprites_) {
    if (const kernels::PixelRect part = rect.overlap({x, y, x + image.width, y + image.height});
        !part.empty()) {
      Colour* const first =
          target + static_cast<size_t>(part.top - rect.top) * rect.width() + (x - rect.left);
      backend.for_each(part.area(),
                       {kernels::BlendSprite{source + static_cast<size_t>(part.top - y) * image.width,
                                             image.width, first, rect.width()}});
    }
    source += image.pixels.size();
  }
}

}  // namespace isolens
